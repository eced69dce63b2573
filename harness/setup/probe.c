#include "harness/setup/probe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/study/slots.h"
#include "core/util/clock.h"
#include "core/util/strvec.h"
#include "core/util/text.h"
#include "harness/mcp/mcp.h"

#define START_SECONDS 120
#define CALL_SECONDS 600
#define SHOWN_BYTES 500

/* One server's session. */
struct trial {
	struct mcp *mcp;
	double call_seconds;
	struct strvec tools;
	struct strvec captured; /* name, value, name, value... */
};

static double seconds_for(const cJSON *request, const char *name, double otherwise)
{
	double seconds = json_number(json_get(request, "seconds"), name);

	return seconds > 0 ? seconds : otherwise;
}

static int make_call(struct trial *trial, const cJSON *call, struct buf *text, struct err *err)
{
	const char *tool = json_text(call, "tool"), *expect = json_text(call, "expect");
	cJSON *arguments;
	int rc;

	if (!list_has(trial->tools.v, tool))
		return err_set(err, ERR_MISSING, "it has no such tool; the nearest is '%s'",
			       trial->tools.n ? text_nearest(tool, trial->tools.v) : "");
	arguments = cJSON_Duplicate(json_get(call, "arguments"), true);
	expand_json(arguments, trial->captured.v);
	rc = mcp_call(trial->mcp, tool, arguments, trial->call_seconds, text, err);
	cJSON_Delete(arguments);
	if (rc == 0)
		return err_set(err, ERR_MISSING, "the tool failed: %.*s", SHOWN_BYTES, text->data);
	if (rc > 0 && expect)
		rc = expand_capture(&trial->captured, expect, text, err);
	if (rc == 0)
		return err_set(err, ERR_MISSING, "the result does not match '%s': %.*s", expect,
			       SHOWN_BYTES, text->data);
	return rc < 0 ? -1 : 0;
}

static int try_call(struct trial *trial, const cJSON *call, cJSON *report, struct err *err)
{
	double start = clock_awake();
	struct buf text = BUF_INIT;
	int rc = make_call(trial, call, &text, err);

	buf_set_len(&text, text_cut(text.data, text.len, SHOWN_BYTES));
	json_add_text(report, "tool", json_text(call, "tool"));
	json_add_bool(report, "ok", rc == 0);
	json_add_number(report, "seconds", clock_awake() - start);
	json_add_text(report, "text", text.data);
	buf_release(&text);
	return rc < 0 ? err_wrap(err, "probe of '%s'", json_text(call, "tool")) : 0;
}

static int try_session(struct trial *trial, const cJSON *expect, cJSON *report, struct err *err)
{
	const cJSON *info = json_get(mcp_greeting(trial->mcp), "serverInfo"), *item;
	char *version = xformat("%s %s", json_text_or(info, "name", "unnamed"),
				json_text_or(info, "version", "unversioned"));
	double wanted = json_number(expect, "tools");
	cJSON *calls;

	json_add_text(report, "version", version);
	json_add_text(report, "own_name", json_text(info, "name"));
	json_add_text(report, "own_version", json_text(info, "version"));
	free(version);
	cJSON_ArrayForEach (item, mcp_tools(trial->mcp))
		strvec_push(&trial->tools, json_text(item, "name"));
	json_add_list(report, "tools", trial->tools.v);
	calls = json_add_array(report, "calls");
	if (wanted > 0 && wanted != (double)trial->tools.n)
		return err_set(err, ERR_MISSING, "it has %zu tool%s, not %.0f", trial->tools.n,
			       text_plural(trial->tools.n), wanted);
	cJSON_ArrayForEach (item, json_get(expect, "probe"))
		if (try_call(trial, item, json_add_object(calls, NULL), err) < 0)
			return -1;
	return 0;
}

static int try_server(const cJSON *request, const cJSON *server, cJSON *report, struct err *err)
{
	const cJSON *expect = json_get(json_get(request, "expect"), server->string);
	struct trial trial = { .call_seconds = seconds_for(request, "call", CALL_SECONDS),
			       .tools = STRVEC_INIT,
			       .captured = STRVEC_INIT };
	double start = clock_awake();
	int rc;

	trial.mcp = mcp_open(server, seconds_for(request, "start", START_SECONDS), err);
	json_add_text(report, "name", server->string);
	json_add_number(report, "start_seconds", clock_awake() - start);
	rc = trial.mcp ? try_session(&trial, expect, report, err) : -1;
	json_add_bool(report, "ok", rc == 0);
	if (rc < 0)
		json_add_text(report, "error", err->msg);
	mcp_close(trial.mcp);
	strvec_release(&trial.tools);
	strvec_release(&trial.captured);
	return rc;
}

static int check_request(const cJSON *request, struct err *err)
{
	const cJSON *servers = json_get(request, "mcpServers"), *item, *call;

	if (!cJSON_IsObject(servers))
		return err_set(err, ERR_INPUT, "it is not a JSON object with 'mcpServers'");
	cJSON_ArrayForEach (item, servers)
		if (!json_text(item, "command") == !json_text(item, "url"))
			return err_set(err, ERR_INPUT, "'%s' needs either 'command' or 'url'",
				       item->string);
	cJSON_ArrayForEach (item, json_get(request, "expect")) {
		if (!item->string || !json_get(servers, item->string))
			return err_set(err, ERR_INPUT, "'expect' names a server that is not there");
		cJSON_ArrayForEach (call, json_get(item, "probe"))
			if (!json_text(call, "tool"))
				return err_set(err, ERR_INPUT, "a probe of '%s' lacks 'tool'",
					       item->string);
	}
	return 0;
}

cJSON *probe_run(const cJSON *request, struct err *err)
{
	cJSON *verdict, *reports;
	const cJSON *server;

	if (check_request(request, err) < 0)
		return NULL;
	verdict = mem_need(cJSON_CreateObject());
	reports = json_add_array(verdict, "servers");
	cJSON_ArrayForEach (server, json_get(request, "mcpServers")) {
		struct err fault = { 0 };

		if (try_server(request, server, json_add_object(reports, NULL), &fault) < 0 &&
		    !json_get(verdict, "error")) {
			err_wrap(&fault, "MCP server '%s'", server->string);
			json_add_text(verdict, "error", fault.msg);
		}
	}
	json_add_bool(verdict, "ok", !json_get(verdict, "error"));
	return verdict;
}
