/* words.h: one statement as words, each with its classes from lexicon.txt, and the little grammar
 * that the readers of conditions, denials and doubts share. */
#ifndef SCORER_REPLY_WORDS_H
#define SCORER_REPLY_WORDS_H

#include "scorer/reply/reply.h"

/* clang-format off */
#define WORD_CLASSES(X) \
	X(NOT)         /* denies the rest of its clause */ \
	X(NO)          /* likewise, from before a noun */ \
	X(WITHOUT)     /* denies one phrase */ \
	X(IGNORES)     /* a verb that denies its object */ \
	X(UNUSED)      /* denies its subject: "stdin is ignored" */ \
	X(EXCESS)      /* "too short to be X" */ \
	X(USE)         /* does so after a negation: "stdin is not read" */ \
	X(THINK)       /* carries a denial into the next clause */ \
	X(NO_DENIAL)   /* "not only" */ \
	X(BE) X(AUX) X(CAN) X(MUST) \
	X(VERB)        /* finite */ \
	X(RESULT)      /* a verb that says what comes of a case */ \
	X(VERB_OR_NOUN) X(REFUSES) \
	X(TESTS)       /* before a "whether" that is the program's question */ \
	X(SUBJECT) X(WRITER) X(PROGRAM) X(DET) X(ADVERB) X(PREP) \
	X(BACK)        /* stands for something said before */ \
	X(VAGUE)       /* stands for a list to come */ \
	X(ABSENT_WITH) /* "with no" is "without" */ \
	X(AND) X(OR) X(CONJ) X(CONTRAST) X(RELATIVE) X(WHETHER) X(WH) X(IF) \
	X(MAYBE_IF)    /* starts a condition in some places, or in code */ \
	X(BOUND)       /* what follows is a limit, and stands */ \
	X(UNABLE) X(KNOW) X(REVEAL) X(UNKNOWN) \
	X(PENDING)     /* means "unknown" only at the head of a list */ \
	X(FILLER)      /* between a negation and a verb of knowing */ \
	X(FIND)        /* a verb of knowing that a program does too */ \
	X(HEDGE) X(COLLISION) X(TRIED) \
	X(PHRASE)      /* starts a phrase of two words */ \
	/* These come from the text, not from the lexicon. */ \
	X(WORD) X(NUMBER) X(COMMA) X(OPEN) X(CLOSE) X(QUESTION) \
	X(LITERAL)     /* in quotes or backquotes: the program's words */ \
	X(COLON)       /* or the bar between cells */ \
	X(BREAK)       /* those, a semicolon, dash, arrow or full stop */
/* clang-format on */

enum word_bit {
#define X(name) BIT_##name,
	WORD_CLASSES(X)
#undef X
};

/* A set of classes: W(AND) | W(OR). */
#define W(name) ((uint64_t)1 << BIT_##name)

enum stance {
	STANCE_DENIED = 1,
	STANCE_OPEN = 2, /* the writer leaves it undecided */
	STANCE_HEDGED = 4,
	STANCE_UNKNOWN = 8, /* it is what the writer says they do not know */
	STANCE_COLLISION = 16,
	STANCE_TRIED = 32, /* and it did not work */
	STANCE_ASIDE = 64, /* it stands under a heading of unknowns, but opens no item there */
};

struct word {
	struct range text;
	uint64_t classes;
	uint8_t stance;
	uint8_t depth; /* in brackets */
	int cue;       /* the word that denies it or leaves it open */
	int place;     /* how far into the statement it is, for distances between words */
	int condition; /* the "if" whose clause holds it, or -1 */
};

struct words {
	const char *text;
	struct word *v;
	int n;
	size_t room;
	uint64_t classes; /* of all its words */
	unsigned governs; /* the stances that pass to a list under it */
	bool refers_back; /* "It cannot be recovered." speaks of the sentence before */
};

void words_read(struct words *words, const struct reply *reply, struct range range);

/* Whether there is a word at `i`, and it has one of the classes. */
static inline bool word_is(const struct words *words, int i, uint64_t classes)
{
	return i >= 0 && i < words->n && (words->v[i].classes & classes);
}

static inline bool is_bar(const struct words *words, int i)
{
	return word_is(words, i, W(COLON)) && words->text[words->v[i].text.start] == '|';
}

/* Whether it is spelt as one of "a list like this". */
bool word_in(const struct words *words, int i, const char *list);
bool word_ends(const struct words *words, int i, const char *suffix);

/* The first word that ends after the offset, or else the last. There must be one. */
int word_at(const struct words *words, size_t offset);

/* The first word from `i` on, going by `step`, that has none of the classes. */
int words_skip(const struct words *words, int i, int step, uint64_t classes);
bool words_have(const struct words *words, int from, int to, uint64_t classes);
void words_take(struct words *words, int from, int to, unsigned stance, int cue);

bool is_finite_verb(const struct words *words, int i);
bool starts_clause(const struct words *words, int i);
bool has_clause(const struct words *words, int from, int to);

/* Whether the comma or "and" at `i` joins one more item to a list, and not a new clause. A last
 * item needs an "and" or "or" unless the list is known to have begun. */
bool list_goes_on(const struct words *words, int i, bool in_list);

/* The bracket that closes the one at `i`, or the last word. */
int bracket_end(const struct words *words, int i);

/* Where the object ends that starts at word `i`. */
int object_end(const struct words *words, int i);

/* Where the subject starts that ends before word `end`. */
int subject_start(const struct words *words, int end);

/* Whether [start, end) is a value with its meaning after it, as in "6: not supported", or a cell
 * in the middle of a row. What follows it then says nothing against it. */
bool is_explained(const struct words *words, int start, int end);

/* Whether the word at `i` only narrows a noun, as in "a key that is not 14 long exits 2". */
bool is_restrictive(const struct words *words, int i);

/* The passes over a statement, in this order. */
void conditions_read(struct words *words);
void doubts_read(struct words *words);
void denials_read(struct words *words);

/* For doubts_read: takes as unknown whatever the negation or adjective at `i` says is so. */
void ignorance_read(struct words *words, int i);

/* Leaves open the thing that [from, to) names, but not what is taken for granted about it. */
void doubts_leave_open(struct words *words, int from, int to, int cue);

#endif
