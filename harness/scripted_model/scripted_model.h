/* scripted_model.h: a stand-in for a model service, which plays a script on a loopback port.
 *
 * It speaks the Anthropic Messages API, OpenAI Responses and OpenAI chat completions, so a real
 * agent can be driven with no login and no cost. docs/scripted-model.md describes the script.
 *
 * Call scripted_start, point an agent at scripted_url, then scripted_stop. The server works in
 * threads of its own, with every signal blocked. */
#ifndef HARNESS_SCRIPTED_MODEL_SCRIPTED_MODEL_H
#define HARNESS_SCRIPTED_MODEL_SCRIPTED_MODEL_H

struct err;
struct scripted;

/* Every message id starts with this, in all three APIs, so a scripted run is known as one. */
#define SCRIPTED_ID_PREFIX "msg_scripted"

struct scripted_spec {
	const char *path; /* the script's file; with `text`, only its name in messages */
	const char *text; /* the script itself (YAML or JSON), or NULL to read `path` */
	const char *log;  /* a file that gains one line of JSON per request, or NULL */
	int port;         /* 0 for any free one */
};

/* Borrows spec for this call. Returns NULL when the script is bad or the port is taken. */
struct scripted *scripted_start(const struct scripted_spec *spec, struct err *err);

/* "http://127.0.0.1:PORT", owned by the server. It serves as `base_url` for every kind of agent:
 * paths are answered with or without "/v1". */
const char *scripted_url(const struct scripted *server);

/* Ends stalled requests, stops the server and frees it. NULL is harmless. */
void scripted_stop(struct scripted *server);

#endif
