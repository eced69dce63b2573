# shellcheck shell=bash disable=SC2034,SC2154 # bats and the test files share these variables
# Servers on loopback, for tests that load this after helpers. They end with the test.

MCP_SERVER=$ROOT/tests/mcp-server

# background OUTPUT COMMAND...: runs it with a clean environment until the test ends.
background() {
	local file=$1
	shift
	clean_env
	"${CLEAN[@]}" "$@" >"$file" 2>"$file.err" </dev/null 3>&- &
	SERVERS+=($!)
}

teardown() {
	local pid
	for pid in "${SERVERS[@]}"; do
		kill "$pid" 2>/dev/null || true
		wait "$pid" 2>/dev/null || true
	done
}

# Plays the script on standard input. Sets MODEL to its URL and REQUESTS to its log.
start_model() {
	local dir
	dir=$(mktemp -d "$BATS_TEST_TMPDIR/model.XXXXXX")
	REQUESTS=$dir/requests.jsonl
	cat >"$dir/script.yaml"
	background "$dir/url" "$REASTUDY" scripted-model "$dir/script.yaml" --log "$REQUESTS"
	eventually test -s "$dir/url" || fail "$(<"$dir/url.err")"
	MODEL=$(<"$dir/url")
}

need_tool() {
	[[ -x $TOOLS/node_modules/.bin/$1 ]] || skip "$1 is not installed; see scripts/install-test-tools"
}

# Serves server-everything over streamable HTTP, and sets MCP_URL. Left alone it would take a fixed
# port on every interface, so its listen call is bent to a free one on loopback.
start_http_mcp() {
	local port=$BATS_TEST_TMPDIR/mcp-port
	need_tool mcp-server-everything
	background "$port" node -e 'const s = net.Server.prototype, listen = s.listen;
		s.listen = function () {
			return listen.call(this, 0, "127.0.0.1", () => console.log("port", this.address().port))
		}; import(process.argv[1])' \
		"$TOOLS/node_modules/@modelcontextprotocol/server-everything/dist/transports/streamableHttp.js"
	eventually grep -q '^port' "$port"
	MCP_URL=http://127.0.0.1:$(sed -n 's/^port //p' "$port")/mcp
}

# start_tls_front ADDRESS: puts TLS before $MODEL, and sets AUTHORITY to the certificate to trust.
start_tls_front() {
	local dir=$BATS_TEST_TMPDIR/tls new=(openssl req -x509 -nodes -newkey rsa:2048 -days 2)
	mkdir "$dir"
	AUTHORITY=$dir/ca.pem
	"${new[@]}" -subj /CN=authority -keyout "$dir/ca.key" -out "$AUTHORITY" 2>/dev/null
	"${new[@]}" -subj /CN=model -keyout "$dir/key" -out "$dir/cert" -CA "$AUTHORITY" \
		-CAkey "$dir/ca.key" -addext "subjectAltName=IP:$1" -addext basicConstraints=CA:FALSE 2>/dev/null
	background "$dir/port" node -e 'const [, key, cert, host, port] = process.argv;
		tls.createServer({key: fs.readFileSync(key), cert: fs.readFileSync(cert)},
			near => stream.pipeline(near, net.connect(port, "127.0.0.1"), near, () => {}))
			.listen(0, host, function () { console.log(String(this.address().port)) })' \
		"$dir/key" "$dir/cert" "$1" "${MODEL##*:}"
	eventually test -s "$dir/port"
	MODEL=https://$1:$(<"$dir/port")
}
