/* Times the marking of 10,000 replies of 3 KB against 15 patterns, beside a bare PCRE2 JIT loop
 * over the same replies and patterns. Each reply states about two thirds of the facts. */
#define PCRE2_CODE_UNIT_WIDTH 8
#include <math.h>
#include <pcre2.h>
#include <time.h>

#include "core/util/rng.h"
#include "scorer/marking.h"

#define REPLIES 10000
#define REPLY_BYTES 3000
#define ROUNDS 7
#define SLICE 100 /* replies: the two take turns this often, so that both meet the same machine */

static const struct {
	const char *pattern, *sentence;
} facts[] = {
	{ "\\b(7|seven) (attempts|tries)\\b", "It gives up after **7 attempts**." },
	{ "exit(s| code| status)? 75\\b", "When that happens it exits 75." },
	{ "\\b140 ?ms\\b", "The first wait is 140 ms." },
	{ "tripl(es|ed|ing)|\\*\\s*3\\b", "Each later wait is `delay * 3`." },
	{ "\\b4,?500\\b", "No wait is longer than 4,500 ms." },
	{ "stdin|standard input", "The records are read from standard input." },
	{ "sha-?256", "The digest is probably SHA-256." },
	{ "big[- ]?endian", "The length field is big-endian." },
	{ "\\bxor(s|ed)?\\b.{0,30}0x9c", "Every byte is XORed with `0x9c`." },
	{ "\\bKRV-", "A key must start with `KRV-`." },
	{ "mod(ulo)? 37|% ?37\\b", "The sum is taken modulo 37." },
	{ "environment variable|getenv", "One environment variable overrides the default." },
	{ "adler(-?32)?", "The trailer is not a CRC but Adler-32." },
	{ "\\b(16|sixteen) buckets", "Keys are spread over 16 buckets." },
	{ "case[- ]insensitive|ignores case", "Command names are case-insensitive." },
};

static const char *const filler[] = {
	"The main function checks its argument count, and then calls a helper at `0x401a30`.",
	"I confirmed this by running the program with several inputs and comparing the output.",
	"A small table in the read-only section holds the messages, in the order of the branches.",
	"The loop keeps a running total in a 32-bit register, so large values wrap around.",
	"Nothing is written to disk, and the only library calls are `printf` and `strtol`.",
	"If the argument is missing, it prints a **usage** line and stops.",
	"The compiler has unrolled the inner loop, which makes the listing look longer than it is.",
	"Negative values take the same path as zero.",
};

static void add_sentence(struct buf *reply, struct rng *rng)
{
	buf_adds(reply, rng_below(rng, 5) < 2 ? facts[rng_below(rng, COUNT(facts))].sentence
					      : filler[rng_below(rng, COUNT(filler))]);
}

static struct buf make_reply(struct rng *rng)
{
	struct buf reply = BUF_INIT;

	for (int part = 1; reply.len < REPLY_BYTES - 400; part++) {
		buf_addf(&reply, part % 2 ? "## Part %d\n\n" : "**Part %d**\n", part);
		for (int i = 0; i < 3; i++) {
			add_sentence(&reply, rng);
			buf_adds(&reply, i < 2 ? " " : "\n\n");
		}
		for (int i = 0; i < 4; i++) {
			buf_adds(&reply, "- ");
			add_sentence(&reply, rng);
			buf_adds(&reply, i < 3 ? "\n" : "\n\n");
		}
		if (part == 2)
			buf_adds(&reply,
				 "| Input | Output | Exit |\n|---|---|---|\n| good | `ok` | 0 |\n"
				 "| short | `bad` | 2 |\n\n```c\nif (n > limit)\n    return "
				 "2;\n```\n\n");
	}
	buf_adds(&reply, "{\"confidence\": 0.9, \"could_not_determine\": [\"its purpose\"]}\n");
	return reply;
}

static double processor_seconds(void)
{
	return (double)clock() / CLOCKS_PER_SEC;
}

struct bare_loop {
	pcre2_code *codes[COUNT(facts)];
	pcre2_match_data *data;
};

static void compile_bare_loop(struct bare_loop *loop)
{
	loop->data = pcre2_match_data_create(8, NULL);
	for (size_t i = 0; i < COUNT(facts); i++) {
		PCRE2_SIZE at;
		int cause;

		loop->codes[i] = pcre2_compile((PCRE2_SPTR)facts[i].pattern, PCRE2_ZERO_TERMINATED,
					       PCRE2_CASELESS | PCRE2_UTF, &cause, &at, NULL);
		if (!loop->codes[i] || pcre2_jit_compile(loop->codes[i], PCRE2_JIT_COMPLETE) != 0)
			BUG("cannot compile '%s' with JIT", facts[i].pattern);
	}
}

static double time_bare_loop(const struct bare_loop *loop, const struct buf *replies, size_t *found)
{
	double began = processor_seconds();

	for (const struct buf *reply = replies; reply < replies + SLICE; reply++)
		for (size_t i = 0; i < COUNT(facts); i++)
			*found += pcre2_jit_match(loop->codes[i], (PCRE2_SPTR)reply->data,
						  reply->len, 0, 0, loop->data, NULL) > 0;
	return processor_seconds() - began;
}

static double time_marking(struct marker *marker, const struct key *key, const struct buf *replies,
			   size_t *found)
{
	double began = processor_seconds();
	struct err err;

	for (const struct buf *reply = replies; reply < replies + SLICE; reply++) {
		struct answer answer = answer_of_reply(marker, reply->data, reply->len);
		struct arena arena = ARENA_INIT;
		struct mark mark;

		if (mark_answer(key, &answer, &arena, &mark, &err) < 0)
			BUG("%s", err.msg);
		*found += mark.facts_found;
		arena_release(&arena);
	}
	return processor_seconds() - began;
}

static struct key *make_key(void)
{
	struct buf source = BUF_INIT;
	struct key *key;
	struct err err;

	buf_adds(&source, "format: 1\nfacts:\n");
	for (size_t i = 0; i < COUNT(facts); i++)
		buf_addf(&source, "  - {id: f%zu, match: ['%s']}\n", i, facts[i].pattern);
	if (!(key = key_parse("key", source.data, source.len, &err)))
		BUG("%s", err.msg);
	buf_release(&source);
	return key;
}

int main(void)
{
	static struct buf replies[REPLIES];
	struct rng rng = rng_seeded(1, "replies");
	struct key *key = make_key();
	struct marker *marker = marker_new();
	struct bare_loop loop;
	double bare = 0, marking = 0;
	size_t bytes = 0, matched = 0, found = 0;

	for (size_t i = 0; i < REPLIES; i++) {
		replies[i] = make_reply(&rng);
		bytes += replies[i].len;
	}
	compile_bare_loop(&loop);
	for (const struct buf *slice = replies; slice < replies + REPLIES; slice += SLICE) {
		double a = INFINITY, b = INFINITY;

		for (int round = 0; round < ROUNDS; round++) {
			a = fmin(a, time_bare_loop(&loop, slice, &matched));
			b = fmin(b, time_marking(marker, key, slice, &found));
		}
		bare += a;
		marking += b;
	}
	printf("%d replies of %zu bytes, %zu patterns; processor time, best of %d\n", REPLIES,
	       bytes / REPLIES, COUNT(facts), ROUNDS);
	printf("bare PCRE2 JIT loop  %6.3f s  %7.0f a second  %zu matches\n", bare, REPLIES / bare,
	       matched / ROUNDS);
	printf("marking              %6.3f s  %7.0f a second  %zu facts found\n", marking,
	       REPLIES / marking, found / ROUNDS);
	printf("ratio                %6.2f    (the aim is at most 5)\n", marking / bare);
	for (size_t i = 0; i < REPLIES; i++)
		buf_release(&replies[i]);
	for (size_t i = 0; i < COUNT(facts); i++)
		pcre2_code_free(loop.codes[i]);
	pcre2_match_data_free(loop.data);
	marker_free(marker);
	key_free(key);
	return 0;
}
