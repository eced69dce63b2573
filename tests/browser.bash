# shellcheck shell=bash disable=SC2034 # the tests read $output
# Pages as Chromium shows them.

# dump URL [FLAG...]
dump() {
	local url=$1 flags=()
	shift
	((EUID)) || flags=(--no-sandbox)
	HOME=$BATS_TEST_TMPDIR/home "$BROWSER" --headless --disable-gpu --disable-quic \
		--no-first-run --disable-background-networking --disable-component-update --disable-sync \
		--user-data-dir="$(mktemp -d "$BATS_TEST_TMPDIR/profile.XXXXXX")" "${flags[@]}" "$@" \
		--virtual-time-budget=9000 --dump-dom "$url" 2>/dev/null
}

need_browser() {
	BROWSER=$(command -v chromium || command -v chromium-browser) || skip "there is no Chromium"
}

# browse PAGE [ADDRESS] [SCRIPT]: leaves the viewer in $output, without its data and code. SCRIPT
# runs after the page's own.
browse() {
	local page=$BATS_TEST_TMPDIR/page.html
	need_browser
	{ cat "$1" && echo "<script>${3-}</script>"; } >"$page"
	output=$(dump "file://$page#${2-}" | sed -n '/<header>/,/<\/main>/p')
}

# ask WIDTH PAGE ADDRESS SCRIPT [FLAG...]: opens the page that wide, and leaves in $output what the
# script returns, as JSON. It can call $(SELECTOR), `await go(ADDRESS)` and `await pause()`.
ask() {
	local width=$1 page=$PWD/$2.asked.html frame=$BATS_TEST_TMPDIR/frame.html
	need_browser
	cat "$2" - >"$page" <<-E
		<script>addEventListener("load", async () => {
			const \$ = (selector) => document.querySelector(selector);
			const pause = () => new Promise((done) => setTimeout(done, 300));
			const go = (address) => { location.hash = address; return pause(); };
			const pans = () => document.documentElement.scrollWidth > innerWidth;
			const inView = (node) => (({ top, left, right }) =>
				top >= -1 && top < innerHeight && left >= 0 && right <= innerWidth)(node.getBoundingClientRect());
			await pause();
			parent.postMessage(JSON.stringify(await (async () => { $4 })().catch(String)), "*");
		})</script>
	E
	cat >"$frame" <<-E
		<script>onmessage = (event) => document.querySelector("pre").textContent = "\nsaid " + event.data + "\n"</script>
		<pre></pre><iframe src="file://$page#$3" width="$width" height="800"></iframe>
	E
	output=$(dump "file://$frame" "${@:5}" | sed -n 's/^said //p')
}
