-- For wrk: asks for the paths in a file in turn, and ends with "rate p99_ms errors".
local requests, turn = {}, 0

function init(arguments)
    for path in io.lines(arguments[1]) do
        requests[#requests + 1] = wrk.format("GET", path)
    end
end

function request()
    turn = turn % #requests + 1
    return requests[turn]
end

function done(summary, latency)
    local errors = 0
    for _, count in pairs(summary.errors) do
        errors = errors + count
    end
    print(summary.requests / summary.duration * 1e6, latency:percentile(99) / 1e3, errors)
end
