# bash completion for redtune. It reads the program's own help, so it knows every option.
# shellcheck shell=bash

_redtune_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2")
}

_redtune_offer_files() {
    compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -f -- "$1")
}

_redtune() {
    local program=${1/#\~/$HOME} word=$2 previous=$3 command=${COMP_WORDS[1]} help value
    COMPREPLY=()
    if ((COMP_CWORD == 1)) || [[ $command == help && $word != -* ]]; then
        _redtune_offer "--help --version $("$program" --help | sed -n 's/^  \([a-z]*\) .*/\1/p')" "$word"
        return
    fi
    [[ $command == [a-z]* ]] && help=$("$program" help "$command" 2>/dev/null) || return
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $previous == -o ]] && previous=--output
    [[ $previous =~ ^--[a-z-]+$ ]] &&
        value=$(sed -n "s/^  \(-., \)\?$previous \([^ ]\+\).*/\2/p" <<<"$help")
    case ${value-} in
    FILE) _redtune_offer_files "$word" ;;
    OP) _redtune_offer "$("$program" kernels 2>/dev/null | sed '1d; /^$/,$d; s/ .*//')" "$word" ;;
    DTYPE) _redtune_offer "f32 f64 f16 bf16" "$word" ;;
    MACHINE) _redtune_offer "this local $("$program" machines 2>/dev/null | sed '1d; s/ .*//')" "$word" ;;
    *'|'*) _redtune_offer "${value//|/ }" "$word" ;;
    '')
        if [[ $word != -* && ${help%%$'\n'*} == *FILE* ]]; then
            _redtune_offer_files "$word"
        else
            _redtune_offer "--help $(sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p' <<<"$help")" "$word"
        fi
        ;;
    esac
}

complete -F _redtune redtune
