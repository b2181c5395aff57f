"""A program that links the installed library: record, tune, load."""

import os
import shlex
import subprocess

import pytest
from harness import SOURCE, code_blocks, find_program


def output_of(*command, **options):
    return subprocess.check_output(list(map(str, command)), text=True, **options)


def compile_program(source, path):
    """Built as the docs say, so that the installed header and redtune.pc are tried too."""
    if "REDTUNE_PREFIX" not in os.environ:
        pytest.skip("needs an installed tree; run scripts/test")
    lib = find_program().parents[1] / "lib"
    env = {**os.environ, "PKG_CONFIG_PATH": str(lib / "pkgconfig")}
    flags = shlex.split(output_of("pkg-config", "--cflags", "--libs", "redtune", env=env))
    compiler = shlex.split(f"{env.get('CC', 'cc')} {env.get('CFLAGS', '')} -std=c99 -Wall -Werror")
    output_of(*compiler, source, *flags, f"-Wl,-rpath,{lib}", "-o", path)
    return path


@pytest.fixture(scope="module")
def example_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("example") / "row_variance"
    return compile_program(SOURCE / "examples" / "row_variance.c", path)


@pytest.fixture
def example(example_path, redtune):
    """Runs it, checks its answer and its silence, and returns the line about its config."""

    def run(*shape, prefix=(), **env):
        command = (*prefix, example_path, *shape)
        env = {**redtune.env, **env}
        text = output_of(*command, env=env, cwd=redtune.home, stderr=subprocess.STDOUT)
        answer, choice = text.splitlines()
        assert answer == "variance of row 0: 1"
        return choice

    return run


def write_results(redtune, row):
    validators = {"FORMAT": "v1", **redtune.json("hw")["validators"]}
    lines = [f"Validator,{key},{value}" for key, value in validators.items()]
    (redtune.home / "results.csv").write_text("\n".join([*lines, row]))


def needs_two_cpus(redtune):
    if redtune.json("hw")["usable_cpus"] < 2:
        pytest.skip("needs two CPUs")


def test_a_program_records_its_shapes_and_gets_them_tuned(redtune, example):
    for _ in range(2):
        assert example(REDTUNE_UNTUNED="untuned.csv").startswith("default:")
    assert (redtune.home / "untuned.csv").read_text() == "var_mean_f32,8x16384x1\n"

    redtune.run("tune", "--from", "untuned.csv")
    redtune.run("export", "-o", "results.csv")

    env = dict(REDTUNE_RESULTS="results.csv", REDTUNE_UNTUNED="left.csv")
    for columns, source in ((16384, "tuned"), (20000, "nearest"), (64, "default")):
        best = redtune.json("best", "--op", "var_mean", "--dtype", "f32", "--shape", f"8x{columns}")
        config = "chunk {chunk}, threads {threads}, {variant} ".format(**best["config"])
        assert best["source"] == source
        assert example(8, columns, **env).startswith(f"{source}: {config}")
    left = (redtune.home / "left.csv").read_text()
    assert left == "var_mean_f32,8x20000x1\nvar_mean_f32,8x64x1\n"


@pytest.mark.parametrize(
    "content, cause",
    [
        (None, "No such file"),
        (b"\x7fELF\x02\x01\x01\x00", "line 1: binary data"),
        (b"Validator,FORMAT,v1\nValidator,CPU_MODEL,Z80\n", "CPU_MODEL is 'Z80' in the results"),
    ],
)
def test_a_bad_file_leaves_the_defaults(redtune, example, content, cause):
    if content:
        (redtune.home / "results.csv").write_bytes(content)
    choice = example(REDTUNE_RESULTS="results.csv", REDTUNE_UNTUNED="no/such/folder")
    assert choice.startswith("default:")
    assert cause in choice and "cannot record" in choice


def test_results_follow_the_cpus_that_the_process_has(redtune, example):
    needs_two_cpus(redtune)
    write_results(redtune, "var_mean_f32,8x16384x1,chunk32_threads2_portable,1")
    env = dict(REDTUNE_RESULTS="results.csv")
    assert example(**env).startswith("tuned: chunk 32, threads 2,")
    assert example(OMP_PROC_BIND="true", **env).startswith("tuned: chunk 32, threads 2,")
    assert example(OMP_NUM_THREADS="1", **env).startswith("tuned: chunk 32, threads 1,")
    pinned = example(prefix=("taskset", "-c", min(os.sched_getaffinity(0))), **env)
    assert pinned.startswith("default:") and "'cpus=1 cores=1' here" in pinned


def test_the_isa_can_be_capped(example):
    assert ", portable (" in example(REDTUNE_ISA="portable")


def test_the_manuals_first_program(tmp_path):
    source = tmp_path / "example.c"
    source.write_text(code_blocks("docs/library.md", "c")[0])
    assert output_of(compile_program(source, tmp_path / "example")) == "1.66667 6.66667\n"
