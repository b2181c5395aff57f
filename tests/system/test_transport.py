"""The daemon's guards, limits and streams, over real sockets on loopback."""

import contextlib
import fcntl
import http.client
import os
import pty
import signal
import socket
import ssl
import stat
import subprocess
from threading import Thread
from urllib.parse import unquote

import pytest
from harness import PATIENCE, TOKEN, Daemon, Program, wait_until

RUN = {"problems": [{"op": "sum", "dtype": "f32", "shape": "4096"}]}
BEARER = f"Authorization: Bearer {TOKEN}\r\n"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """For tests that leave nothing behind."""
    with Daemon(Program(tmp_path_factory.mktemp("shared")), "--log-level", "debug") as daemon:
        yield daemon


def dial(daemon, data=""):
    connection = socket.create_connection(("127.0.0.1", daemon.port), PATIENCE)
    connection.sendall(data.encode("latin-1"))
    return connection


def head(line, more=""):
    return f"{line} HTTP/1.1\r\nHost: localhost\r\n{more}\r\n"


def answer_on(connection):
    answer = http.client.HTTPResponse(connection)
    answer.begin()
    return answer


def raw(daemon, data):
    with dial(daemon, data) as connection:
        answer = answer_on(connection)
        return answer.status, answer.read().decode()


def rest_of(connection):
    with contextlib.suppress(ConnectionResetError):
        return b"".join(iter(lambda: connection.recv(65536), b""))
    return b""


@contextlib.contextmanager
def stalled_run(daemon):
    """The path of the events of a run that cannot start, since the timing lock is held."""
    with open(daemon.program.env["REDTUNE_LOCK"], "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield f"/v1/runs/{daemon.post('/v1/runs', RUN).json['id']}/events"


def test_writes_need_the_token_and_reads_do_not(shared):
    assert shared.get("/v1/runs", token=False).status == 200
    for sent in (None, "Bearer wrong", f"Bearer {TOKEN[:-1]}", f"Basic {TOKEN}", TOKEN):
        headers = {"Authorization": sent} if sent else {}
        refused = shared.post("/v1/runs", RUN, token=False, headers=headers)
        assert (refused.status, refused.json["error"]["code"]) == (401, "unauthorized")
        assert refused.headers["WWW-Authenticate"].startswith("Bearer")
    assert shared.get("/v1/runs").json["total"] == 0


def test_the_log_has_no_token_and_no_forged_line(shared):
    shared.get(f"/v1/health?token={TOKEN}")
    shared.get("/v1/x%0aforged%1b[2J")
    wait_until(lambda: "forged" in shared.log)
    assert TOKEN not in shared.log and "\x1b" not in shared.log
    assert all(line[:2] == "20" for line in shared.log.splitlines())


def test_refusals_cannot_flood_the_log(daemon):
    with dial(
        daemon, head("POST /v1/runs") * 999 + head("GET /", "Connection: close\r\n")
    ) as flood:
        assert rest_of(flood).count(b"HTTP/1.1 401") == 999
    assert 0 < daemon.log.count(" 401") < 500


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.org"},
        {"Origin": "http://example.org"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"},
    ],
)
def test_a_web_page_cannot_drive_it(shared, headers):
    assert shared.get("/v1/health", headers=headers).status == 403
    assert shared.post("/v1/runs", RUN, headers=headers).status == 403
    assert shared.get("/v1/health", headers={"Origin": shared.url}).status == 200


@pytest.mark.parametrize(
    "request_text, status, cause",
    [
        (head("GET /v1/health%00x"), 400, "%00"),
        (head("GET /v1/best?op=sum%00x&shape=8"), 400, "%00"),
        (head("GET /v1%2fhealth"), 400, "%2F"),
        (head("GET /../v1/health"), 404, ""),
        (head("GET /js/../index.html"), 404, ""),
        (head("GET /v1/best?op&shape=8"), 400, "op"),
        (head("GET /v1/health?" + "a=1&" * 40), 400, "limit of 32"),
        (head("GET /v1/health?"), 200, "ok"),
        (head("GET /v1/health", "Host: example.org\r\n"), 400, "Host"),
        ("GET /v1/health HTTP/1.0\r\n\r\n", 400, "Host"),
        (head("GET /v1/health", "X: " + "x" * 16400 + "\r\n"), 431, ""),
        (head("DELETE /v1/health"), 405, ""),
        (head("POST /v1/runs", BEARER + "Transfer-Encoding: gzip\r\n"), 400, "chunked"),
        (head("POST /v1/import", BEARER + "Content-Length: 99999999999\r\n"), 413, "limit"),
        (head("POST /v1/import", "Content-Length: 9\r\nExpect: 100-continue\r\n"), 401, "Bearer"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_odd_requests_get_a_clear_answer(shared, request_text, status, cause):
    got, body = raw(shared, request_text)
    assert got == status and cause in body


def test_an_overlong_chunked_body_is_refused_and_the_connection_lives(shared):
    connection = shared.connect()
    headers = {"Authorization": f"Bearer {TOKEN}"}
    connection.request("POST", "/v1/runs/1/cancel", iter([b" " * 65536] * 20), headers)
    refused = connection.getresponse()
    assert refused.status == 413 and b"limit" in refused.read()
    first = connection.sock
    for method, path, status in (("POST", "/v1/runs", 401), ("GET", "/v1/health", 200)):
        connection.request(method, path, b"{}" if method == "POST" else None)
        answer = connection.getresponse()
        assert answer.status == status and answer.read() and connection.sock is first
    connection.close()


def test_an_endless_body_is_cut_off(shared):
    with dial(shared, head("POST /v1/prune", "Transfer-Encoding: chunked\r\n")) as connection:
        with pytest.raises(ConnectionError):
            for _ in range(2000):
                connection.sendall(b"10000\r\n" + b" " * 65536 + b"\r\n")


def test_head_has_no_body_even_on_a_stream(shared):
    for path in ("/v1/trials.csv", "/v1/health", "/"):
        with dial(
            shared, head(f"HEAD {path}", "Connection: close\r\n" * (path[-1] != "v"))
        ) as sent:
            headers, _, body = rest_of(sent).partition(b"\r\n\r\n")
        assert headers.startswith(b"HTTP/1.1 200") and body == b""


def test_the_page_comes_under_a_strict_policy_and_is_cached(shared):
    page = shared.get("/", token=False)
    policy = page.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
    for answer in (page, shared.get("/v1/health"), shared.get("/nowhere")):
        assert answer.headers["X-Content-Type-Options"] == "nosniff"
        assert "Access-Control-Allow-Origin" not in answer.headers
    again = shared.get("/", headers={"If-None-Match": page.headers["ETag"]})
    assert (again.status, again.body) == (304, b"")


@pytest.mark.parametrize("option", ["--private", "--behind-proxy"])
def test_reads_can_need_the_token(redtune, option):
    with Daemon(redtune, option, "--allow-host", "tune.example.org") as daemon:
        assert daemon.get("/v1/health", token=False).status == 401
        assert daemon.get("/", token=False).status == 200
        assert daemon.get("/v1/health", headers={"Host": "tune.example.org"}).status == 200


def test_a_network_address_without_tls_is_refused_before_anything_happens(redtune):
    # 192.0.2.1 is reserved for documentation, so it could not be bound even without the check.
    refused = redtune.run("serve", "--listen", "192.0.2.1:0", status=2)
    assert "TLS is required" in refused.stderr and not redtune.db.exists()
    short = redtune.run(
        "serve", "--listen", "0", "--behind-proxy", env={"REDTUNE_TOKEN": "short"}, status=2
    )
    assert "16 characters" in short.stderr


def test_the_token_file_is_made_private_and_kept(redtune):
    unset = {"REDTUNE_TOKEN": None}
    path = redtune.db.with_name("redtune.db.token")
    with Daemon(redtune, env=unset) as daemon:
        daemon.token = path.read_text().strip()
        assert stat.S_IMODE(path.stat().st_mode) == 0o600 and len(daemon.token) >= 32
        daemon.restart()
        assert daemon.post("/v1/prune").status == 200
        assert daemon.token not in daemon.log + daemon.url
        redtune.run("prune", "--server", daemon.url, env=unset)
        redtune.run("prune", "--server", f"localhost:{daemon.port}", env=unset)
    path.chmod(0o644)
    assert "chmod 600" in redtune.run("serve", "--listen", "0", env=unset, status=1).stderr


def test_a_terminal_is_shown_the_token(redtune):
    reader, terminal = pty.openpty()
    token = "with&odd#characters%"
    process = redtune.start("serve", "--listen", "0", stdout=terminal, env={"REDTUNE_TOKEN": token})
    os.close(terminal)
    with process, open(reader) as screen:
        line = screen.readline().strip()
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 0
    assert unquote(line.partition("/#token=")[2]) == token


def test_a_second_daemon_and_a_taken_port_are_refused(shared, redtune):
    assert "daemon" in shared.program.run("serve", "--listen", "0", status=1).stderr
    assert "in use" in redtune.run("serve", "--listen", shared.port, status=1).stderr
    assert shared.program.db.with_name("redtune.db.url").read_text().startswith(shared.url)


def test_silent_clients_are_dropped(redtune):
    with Daemon(redtune, "--idle-timeout", 1) as daemon:
        with dial(daemon) as silent, dial(daemon, "GET /v1/hea") as halting:
            assert rest_of(silent) == rest_of(halting) == b""


def test_slow_clients_starve_nobody(redtune):
    with Daemon(redtune, "--max-connections", 20, "--idle-timeout", 600) as daemon:
        with contextlib.ExitStack() as stack:
            for _ in range(200):
                stack.enter_context(dial(daemon, "GET /v1/health HTTP/1.1\r\nX: "))
            assert wait_until(lambda: daemon.get("/v1/health").status == 200)


def test_connections_past_the_limit_are_told_so(redtune):
    with Daemon(redtune, "--max-connections", 2) as daemon:
        upload = head("POST /v1/prune", BEARER + "Content-Length: 2\r\nExpect: 100-continue\r\n")
        with dial(daemon, upload) as one, dial(daemon, upload) as two:
            assert b"100 Continue" in one.recv(100) and b"100 Continue" in two.recv(100)
            refused = daemon.get("/v1/health")
            assert refused.status == 503 and "limit of 2 connections" in refused.text
            one.sendall(b"{}")
            assert answer_on(one).status == 200


def test_streams_are_capped_beat_and_end_with_the_daemon(redtune):
    with Daemon(redtune, "--max-streams", 2) as daemon, stalled_run(daemon) as events:
        anonymous = dial(daemon, head(f"GET {events}"))
        assert answer_on(anonymous).status == 200
        refused = daemon.get(events, token=False)
        assert refused.status == 503 and "limit of 1" in refused.text
        with dial(daemon, head(f"GET {events}", BEARER)) as known:
            stream = answer_on(known)
            assert stream.status == 200 and daemon.get("/v1/trials.csv").status == 503
            anonymous.close()
            assert any(line == b": heartbeat\n" for line in stream)
            assert wait_until(lambda: daemon.get("/v1/trials.csv").status == 200)
            assert daemon.stop() == 0
            stream.read()  # raises if the stream was cut and not ended


def make_certificate(folder, name):
    certificate, key = folder / f"{name}.crt", folder / f"{name}.key"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    names = ["-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1"]
    command = [*request.split(), *names, "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    return certificate, key


def test_tls(redtune, tmp_path):
    certificate, key = make_certificate(tmp_path, "ours")
    other_certificate, other_key = make_certificate(tmp_path, "other")
    tls = ("--tls-cert", certificate, "--tls-key")
    assert "a pair" in redtune.run("serve", "--listen", "0", *tls, other_key, status=1).stderr
    with Daemon(redtune, *tls, key, ca_file=certificate) as daemon:
        assert daemon.url.startswith("https://")
        assert daemon.get("/v1/trials.csv").text == redtune.run("export", "--format=trials").stdout
        with dial(daemon, head("GET /v1/health")) as plain:
            assert b"200" not in rest_of(plain)
        daemon.ca_file = other_certificate
        with pytest.raises(ssl.SSLCertVerificationError):
            daemon.get("/v1/health")
        redtune.run("prune", "--server", daemon.url, "--ca-file", certificate)
        assert "--ca-file" in redtune.run("prune", "--server", daemon.url, status=1).stderr


def test_it_stops_cleanly_under_load(daemon):
    def hammer(method, path):
        with contextlib.suppress(OSError, http.client.HTTPException):
            while True:
                statuses.append(daemon.request(method, path).status)

    statuses = []
    with stalled_run(daemon) as events:
        calls = [("GET", path) for path in ("/v1/health", "/v1/trials.csv", "/v1/results", events)]
        threads = [Thread(target=hammer, args=call) for call in [*calls, ("POST", "/v1/prune")] * 3]
        for thread in threads:
            thread.start()
        wait_until(lambda: len(statuses) > 300)
        assert daemon.stop() == 0, daemon.log
        for thread in threads:
            thread.join()
    assert set(statuses) <= {200, 503}
