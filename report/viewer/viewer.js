// @ts-check
// The page's state is its address after the #, so every view can be linked to and Back works.
// Text from the store only ever becomes text nodes.
"use strict";

/**
 * @typedef {{role: string, id: string, found: boolean, doubtful: boolean, note: ?string,
 *   scored: boolean, start: number, end: number, from: number, to: number}} Finding
 *   The last four count bytes of the reply: the words, and their statement.
 * @typedef {string | Rule[] | {[field: string]: Rule}} Rule
 * @typedef {{says: ?string, rule?: Rule}} Entry
 * @typedef {{kind: string, at_ms: ?number, duration_ms: ?number, tool: ?string, text: ?string,
 *   result: ?string, watched: number, is_error: number, nested: number}} Step
 * @typedef {{id: number, question: string, setup: string, split: string, tier: ?string,
 *   repeat: number, outcome: string, grade: string, seconds: ?number, turns: ?number,
 *   cost_usd: ?number, confidence: ?number, answer: ?string, tags: string[], notes: string[],
 *   scored: boolean, read: ?string, key: ?string, tools: string[], changed: string[],
 *   findings: Finding[]}} Run
 * @typedef {{name: string, colour: string, in_study: boolean}} Setup
 * @typedef {{kind: string, name: string, bytes: ?number, text?: string}} LeftFile
 * @typedef {{steps: Step[], files: LeftFile[]}} Transcript
 * @typedef {{start: number, end: number, kind: string, title: string}} Span
 * @typedef {Node | string | null | false} Child
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id  of a data block */
const data = (id) => JSON.parse(byId(id).textContent ?? "");

/** @type {{questions: string[], setups: Setup[], runs: Run[],
 *   keys: Record<string, Record<string, Entry>>}} */
const study = data("study");
const form = /** @type {HTMLFormElement} */ (byId("filters"));
const jump = /** @type {HTMLFormElement} */ (byId("jump"));
const FILTERS = /** @type {const} */
	(["split", "tier", "setup", "grade", "outcome", "tags", "tools", "changed"]);
const RULE_WORDS = new Map([["number", "the number"], ["match", "words that fit"], ["when", "in the case of"],
	["all", "all of"], ["any", "one of"], ["anywhere", "anywhere, text that fits"], ["field", "the field"],
	["about", "saying that this is not known:"], ["run", "success of the command"], ["file", "the file"],
	["call", "a call of"], ["by", "a reading by the"], ["regex", "text that fits"]]);
const SIGNS = new Map([["right", "✓"], ["partial", "◐"], ["wrong", "✗"], ["failed", "∅"],
	["uncounted", "–"], ["unmarked", "?"]]);
const HIDDEN = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

let state = new URLSearchParams();
/** @type {?RegExp} */
let search = null;
/** @type {?number[][]} the ranges of runs that a claim of the report rests on */
let only = null;
let typing = 0; // the timer that applies the form once the keys rest

/** Spells out the characters that would hide or reorder text. @param {string} text */
const visible = (text) =>
	text.replace(HIDDEN, (c) => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"));

/** @param {string} tag @param {Record<string, string>} attributes @param {Child[]} children */
function el(tag, attributes, ...children) {
	const node = document.createElement(tag);
	for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
	for (const child of children)
		if (child) node.append(typeof child === "string" ? visible(child) : child);
	return node;
}

/** @param {Child[]} children */
const soft = (...children) => el("span", { class: "soft" }, ...children);

/** The address of this view with some changes; "" removes. @param {Record<string, string>} changes */
function address(changes) {
	const next = new URLSearchParams(state);
	for (const [name, value] of Object.entries(changes))
		if (value) next.set(name, value);
		else next.delete(name);
	return "#" + next;
}

/** @param {Run[]} runs @param {"question" | "setup" | "split"} field */
function groupBy(runs, field) {
	/** @type {Map<string, Run[]>} */
	const groups = new Map();
	for (const run of runs) groups.get(run[field])?.push(run) ?? groups.set(run[field], [run]);
	return groups;
}

/** A call's arguments, one to a line and without JSON's escapes. @param {string} json */
function readable(json) {
	try {
		const given = JSON.parse(json);
		if (given.constructor === Object)
			return Object.entries(given).map(([name, value]) =>
				`${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`).join("\n");
	} catch { /* It was cut short. */ }
	return json;
}

/** @param {Run} run @returns {Transcript} */
function transcriptOf(run) {
	/** @type {Transcript} */
	const transcript = data("run-" + run.id);
	for (const step of transcript.steps)
		if (step.kind === "call" && step.text) step.text = readable(step.text) || null;
	return transcript;
}

/** @param {Run} run */
function matches(run) {
	/** @param {?string} text */
	const holds = (text) => text !== null && search !== null && text.search(search) >= 0;
	if (only && !only.some(([first, last = first]) => first <= run.id && run.id <= last)) return false;
	for (const name of FILTERS)
		if (state.get(name) && ![run[name]].flat().includes(state.get(name))) return false;
	return !search || [run.question, run.answer, ...run.notes, ...run.changed].some(holds) || (state.has("deep") &&
		transcriptOf(run).steps.some((step) => [step.tool, step.text, step.result].some(holds)));
}

/** Text with the spans and the search's hits marked. @param {string} text @param {Span[]} spans */
function marked(text, spans = []) {
	const pre = el("pre", {});
	const hits = search ? [...text.matchAll(search)].slice(0, 500) : [];
	const all = spans.concat(hits.map((hit) =>
		({ start: hit.index ?? 0, end: (hit.index ?? 0) + hit[0].length, kind: "hit", title: "" })));
	const cuts = [...new Set([0, text.length, ...all.flatMap((span) => [span.start, span.end])])];
	cuts.sort((a, b) => a - b).forEach((cut, i) => {
		const over = all.filter((span) => span.start <= cut && cut < span.end);
		const piece = visible(text.slice(cut, cuts[i + 1]));
		pre.append(!over.length || !piece ? piece : el("mark", {
			class: over.map((span) => span.kind).join(" "),
			title: over.map((span) => span.title).join("\n").trim(),
		}, piece));
	});
	return pre;
}

/** @param {string} answer @param {Finding[]} findings @returns {Span[]} */
function evidence(answer, findings) {
	const bytes = new TextEncoder().encode(answer);
	const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
	/** @param {number} offset */
	const index = (offset) => decoder.decode(bytes.subarray(0, offset)).length;
	return findings.map(({ role, id, found, start, end }) => ({
		start: index(start), end: index(end), kind: found ? role : "miss",
		title: `${found ? role : "nearest miss"}: ${id}`,
	}));
}

/** @param {Rule} rule @returns {Child[]} */
function ruleWords(rule) {
	if (typeof rule === "string") return [el("code", {}, rule)];
	if (Array.isArray(rule))
		return rule.flatMap((part, i) => typeof part === "string" ?
			[i > 0 && " ", ...ruleWords(part)] : [el("div", { class: "part" }, ...ruleWords(part))]);
	return Object.entries(rule).flatMap(([field, value], i) =>
		[i > 0 && ", ", `${RULE_WORDS.get(field) ?? field} `, ...ruleWords(value)]);
}

/** A long rule is folded away. @param {Rule} rule */
const soughtView = (rule) => JSON.stringify(rule).length < 140 ?
	el("div", {}, soft("Sought: "), ...ruleWords(rule)) :
	el("div", {}, el("details", {}, el("summary", {}, soft("Sought")), ...ruleWords(rule)));

/** What went against the run is open, so that a wrong reply can be told from a strict key.
 * @param {Run} run @param {Finding} finding */
function findingItem(run, { role, id, found, scored, doubtful, note, from, to }) {
	const entry = study.keys[run.key ?? ""]?.[`${role} ${id}`];
	const good = found !== (role === "overclaim");
	const said = role === "overclaim" ? ["not made", "made"] : ["missed", "found"];
	const quote = new TextDecoder().decode(new TextEncoder().encode(run.answer ?? "").subarray(from, to));
	const nothing = !note && !quote && !found && "Nothing in the reply comes near it.";
	const details = el("details", { class: "finding" },
		el("summary", {}, good ? "✓ " : "✗ ", el("mark", { class: found ? role : "" }, id),
			entry?.says ? `: ${entry.says} ` : " ", soft(`(${role}, ${said[+found]}`, !scored && ", in no grade",
				doubtful && ", doubtful", ")")),
		el("div", {}, soft("Found: "), nothing, note && `${note}${quote && ": "}`, quote && el("q", {}, quote),
			found && !note && !quote && "as sought."),
		entry?.rule !== undefined && soughtView(entry.rule));
	details.toggleAttribute("open", !good || doubtful);
	return el("li", {}, details);
}

/** @param {?number} ms */
const duration = (ms) => ms === null ? "" : ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`;

/** @param {Step} step @param {number} total_ms */
function stepItem(step, total_ms) {
	const classes = [step.nested && "nested", step.watched && "watched", step.is_error && "error"];
	const bar = step.at_ms !== null && step.duration_ms !== null && el("span", { class: "track" },
		el("span", { style: `margin-left: ${99 * step.at_ms / total_ms}%;` +
			`width: ${99 * step.duration_ms / total_ms}%` }));
	const details = el("details", {},
		el("summary", {}, soft(duration(step.at_ms)),
			el("span", { class: "what" }, el("b", {}, step.tool ?? step.kind), " ",
				soft(step.text?.slice(0, 200) ?? null)),
			soft(duration(step.duration_ms)), bar),
		step.text !== null && marked(step.text),
		step.kind === "call" && (step.result === null ? soft("No result is stored.") :
			el("div", {}, soft("Result"), marked(step.result))));
	details.toggleAttribute("open", state.has("deep") && !!details.querySelector(".hit"));
	return el("li", { class: classes.filter(Boolean).join(" ") }, details);
}

/** @param {LeftFile} file */
function changeItem({ kind, name, bytes, text }) {
	const label = [name, " ", soft(kind === "removed" ? kind : `${kind}, ${bytes} bytes`)];
	return el("li", {}, text ? el("details", {}, el("summary", {}, ...label), marked(text)) :
		el("span", {}, ...label));
}

/** @param {Run} run */
function measures(run) {
	return [run.seconds !== null && `${run.seconds < 1 ? run.seconds.toPrecision(2) : run.seconds.toFixed(1)} s`,
		run.turns !== null && `${run.turns} turn${run.turns === 1 ? "" : "s"}`,
		run.cost_usd !== null && `$${run.cost_usd.toFixed(3)}`,
		run.confidence !== null && `confidence ${run.confidence}`].filter(Boolean).join(" · ");
}

/** @param {Run} run */
function runView(run) {
	const { steps, files } = transcriptOf(run);
	const total_ms = steps.reduce((most, step) =>
		Math.max(most, (step.at_ms ?? 0) + (step.duration_ms ?? 0)), 1);
	const changes = files.filter((file) => file.kind !== "submitted");
	const timeline = el("ol", { class: "timeline" });
	for (const step of steps) timeline.append(stepItem(step, total_ms));
	return el("article", { "data-run": String(run.id) },
		el("p", {}, el("span", { class: `grade ${run.grade}` }, run.grade),
			` run ${run.id}, repeat ${run.repeat}, ${run.outcome}`),
		el("p", { class: "soft" }, measures(run)),
		...run.notes.map((note) => el("p", { class: "caveat" }, note)),
		el("ul", {}, ...run.findings.map((finding) => findingItem(run, finding))),
		run.split === "heldout" && run.scored && !run.key &&
			soft("No facts are shown: the held-out set is not spent, or the grade was imported."),
		el("h4", {}, "Reply"),
		run.answer === null ? soft("No reply is stored.") :
			marked(run.answer, evidence(run.answer, run.findings)),
		...files.filter((file) => file.kind === "submitted").flatMap((file) =>
			[el("h4", {}, "Submitted file"), file.name, marked(file.text ?? "")]),
		changes.length > 0 && el("h4", {}, "Files changed"),
		changes.length > 0 && el("ul", {}, ...changes.map(changeItem)),
		el("h4", {}, "Transcript"), steps.length ? timeline : soft("No transcript is stored."));
}

/** @param {Run} run @param {string} href */
function chip(run, href) {
	const title = `run ${run.id}, repeat ${run.repeat}: ${run.grade}\n${measures(run)}`;
	const tool = run.tags.includes("used the tool") ? " tool" : "";
	return el("a", { class: `chip ${run.grade}${tool}`, id: `chip-${run.id}`, href, title, "aria-label": title },
		SIGNS.get(run.grade) ?? null);
}

/** @param {Setup} setup */
const setupName = ({ name, colour }) =>
	el("span", {}, el("span", { class: "swatch", style: `background: ${colour}` }), name);

/** A line for each split, since the two are never pooled. No filter changes them.
 * @param {Setup} setup */
function totals(setup) {
	if (!setup.in_study) return ["no longer in the study"];
	const splits = groupBy(study.runs.filter((run) => run.scored && run.setup === setup.name), "split");
	const lines = [["dev", "development"], ["heldout", "held-out"]].flatMap(([split, name]) => {
		const scored = splits.get(split) ?? [], right = scored.filter((run) => run.grade === "right");
		const after = scored.filter((run) => (run.read ?? run.grade) === "right");
		const reading = scored.some((run) => run.read) ? ` by script, ${after.length} after reading` : "";
		return scored.length ? [`${name}: ${right.length} of ${scored.length} right${reading}`] : [];
	});
	return lines.length ? lines : ["no scored run"];
}

/** How far apart the set-ups are: by the share right, and then by that of facts.
 * @param {Run[]} runs  of one question */
function gap(runs) {
	/** @param {Run} run */
	const score = (run) => {
		const facts = run.findings.filter((finding) => finding.role === "fact" && finding.scored);
		return +(run.grade === "right") + facts.filter((fact) => fact.found).length / (facts.length || 1) / 100;
	};
	const means = [...groupBy(runs.filter((run) => run.scored), "setup").values()].map((cell) =>
		cell.reduce((sum, run) => sum + score(run), 0) / cell.length);
	return means.length ? Math.max(...means) - Math.min(...means) : 0;
}

/** @param {Run[]} runs  of one question */
function gridRow(runs) {
	const { question, split, tier } = runs[0], cells = groupBy(runs, "setup");
	return el("tr", {},
		el("th", { scope: "row" }, el("a", { id: `to-${question}`, href: address({ question }) }, question)),
		el("td", { class: "soft" }, split), el("td", { class: "soft" }, tier),
		...study.setups.map(({ name }) => el("td", { "data-setup": name }, ...(cells.get(name) ?? []).map((run) =>
			chip(run, address({ question, runs: String(run.id) }))))));
}

/** @param {Run[]} runs @param {Run[][]} rows */
function gridView(runs, rows) {
	const body = el("tbody", {});
	for (const row of rows) body.append(gridRow(row));
	if (!runs.length) return [soft(study.runs.length ? "No run matches." : "There are no runs yet.")];
	return [
		el("p", { class: "legend soft" }, ...[...SIGNS].map(([grade, sign]) =>
			el("span", {}, el("span", { class: `chip ${grade}` }, sign), grade)),
			el("span", {}, el("span", { class: "chip tool" }, "\u00a0"), "used the tool")),
		el("table", {}, el("thead", {}, el("tr", {},
			...["Question", "Split", "Tier"].map((name) => el("th", { class: "axis" }, name)),
			...study.setups.map((setup) => el("th", {}, setupName(setup),
				...totals(setup).map((line) =>
					el("div", { class: "soft" }, line)))))), body)];
}

const askedRuns = () => state.get("runs")?.split(",").map(Number) ?? [];

/** One run of each set-up: the one asked for, else the likest to that.
 * @param {Run[]} runs  of one question @param {Set<Run>} matching */
function columnsView(runs, matching) {
	const asked = askedRuns();
	const repeat = runs.find((run) => run.id === asked[0])?.repeat;
	/** @param {Run} run */
	const rank = (run) => 8 * +asked.includes(run.id) + 4 * +matching.has(run) +
		2 * +(run.grade !== "uncounted") + +(run.repeat === repeat);
	const cells = groupBy(runs, "setup");
	const shown = [...cells.values()].map((cell) => cell.reduce((a, b) => rank(b) > rank(a) ? b : a));
	/** @param {Run} run */
	const choice = (run) => {
		const ids = [run, ...shown.filter((other) => other.setup !== run.setup)].map(({ id }) => id);
		const link = chip(run, address({ runs: ids.join() }));
		link.classList.toggle("dim", !matching.has(run));
		if (shown.includes(run)) link.setAttribute("aria-current", "true");
		return link;
	};
	return el("div", { class: "columns" }, ...study.setups.map((setup) => {
		const run = shown.find((other) => other.setup === setup.name);
		return el("section", { class: run?.id === asked[0] ? "asked" : "", style: `border-color: ${setup.colour}` }, el("h3", {}, setupName(setup)),
			...(cells.get(setup.name) ?? []).map(choice), run ? runView(run) : soft("No run."));
	}));
}

/** @param {string} question @param {Run[]} matching @param {Run[][]} rows */
function questionView(question, matching, rows) {
	const at = rows.findIndex((row) => row[0].question === question);
	/** @param {string} label @param {string | undefined} to */
	const link = (label, to) => to !== undefined &&
		el("a", { id: label, href: address({ question: to, runs: "" }) }, `${label} ${to}`);
	return [
		el("nav", {}, el("h2", { tabindex: "-1" }, question), link("All questions", ""),
			link("Previous:", rows[at - 1]?.[0].question), link("Next:", rows[at + 1]?.[0].question)),
		columnsView(study.runs.filter((run) => run.question === question), new Set(matching))];
}

/** @param {?string} question  the one that the address names, or that of its run */
function complaint(question) {
	const run = askedRuns().find((id) => byNumber.get(id)?.question !== question);
	if (run !== undefined && !byNumber.has(run)) return `There is no run ${state.get("runs")}.`;
	if (question && !byQuestion.has(question)) return `There is no run of a question named ${question}.`;
	return run === undefined ? null : `Run ${run} is not of the question ${question}.`;
}

/** The focus stays on what had it, or else goes to where the reader now is.
 * @param {string} focused  an id @param {?string} before @param {?string} question */
function placeReader(focused, before, question) {
	const asked = document.querySelector(".asked"), heading = document.querySelector("h2");
	if (question && question !== before) {
		asked?.scrollIntoView({ inline: "center" });
		if (!asked || innerWidth >= 700) scrollTo(0, 0);
	}
	if (form.contains(document.activeElement)) return;
	(document.getElementById(focused) ?? (question ? heading : document.getElementById(`to-${before}`)))
		?.focus({ preventScroll: !!question });
}

function render() {
	const before = shownQuestion, focused = document.activeElement?.id ?? "";
	state = new URLSearchParams(location.hash.slice(1));
	const question = state.get("question") ?? byNumber.get(askedRuns()[0])?.question ?? null;
	const words = state.get("search") ?? "", message = complaint(question);
	search = words ? new RegExp(words.replace(/[^\w\s\x80-\uffff]/g, "\\$&"), "gi") : null;
	only = state.get("only")?.split(",").map((range) => range.split("-").map(Number)) ?? null;
	for (const name of [...FILTERS, "search", "order"])
		if (form[name].value !== (state.get(name) ?? "")) form[name].value = state.get(name) ?? "";
	form.deep.checked = state.has("deep");

	const runs = study.runs.filter(matches), groups = groupBy(runs, "question");
	const rows = study.questions.map((id) => groups.get(id) ?? []).filter((row) => row.length);
	if (state.has("order")) rows.sort((a, b) => (gaps.get(b[0].question) ?? 0) - (gaps.get(a[0].question) ?? 0));
	byId("count").textContent = `${runs.length} of ${study.runs.length} runs${only ? ", those of a claim" : ""}`;
	byId("main").replaceChildren(...message ?
		[el("p", { role: "alert" }, message, " ", el("a", { href: "#" }, "All questions"))] :
		question ? questionView(question, runs, rows) : gridView(runs, rows));
	shownQuestion = question;
	placeReader(focused, before, question);
}

/** Each change is a step for Back, but a search that is being typed is one step. */
function applyForm() {
	const values = Object.fromEntries([...FILTERS, "search", "deep", "order"]
		.map((name) => [name, String(new FormData(form).get(name) ?? "")]));
	const goesOn = state.has("search") && values.search && values.search !== state.get("search");
	location[goesOn ? "replace" : "assign"](address(values));
}

study.runs.sort((a, b) => a.repeat - b.repeat || a.id - b.id);
const byNumber = new Map(study.runs.map((run) => [run.id, run]));
const byQuestion = groupBy(study.runs, "question");
const gaps = new Map([...byQuestion].map(([question, runs]) => [question, gap(runs)]));
/** @type {?string} */
let shownQuestion = null;

for (const name of FILTERS) {
	const values = new Set(study.runs.flatMap((run) => run[name] ?? []));
	for (const value of values) form[name].append(el("option", { value }, value));
	form[name].parentElement.hidden = !values.size;
}
byId("tools").toggleAttribute("open", innerWidth >= 700);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
	clearTimeout(typing);
	typing = setTimeout(applyForm, 150);
});
jump.addEventListener("submit", (event) => {
	event.preventDefault();
	location.assign(address({ question: "", runs: jump.run.value.trim() }));
});
addEventListener("hashchange", render);
render();
