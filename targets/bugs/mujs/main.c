/* Runs standard input as JavaScript, with print() as its only way out. Four of MuJS's files are
 * included here, so that the clock stands at 0 in UTC, the debugger statement does nothing, and two
 * faults of this version are gone: js_strtod reads on past an exponent, and toFixed overruns its
 * buffer of 32 bytes. */
#include <sys/time.h>
#include <time.h>

#include "jsi.h"

#include "jsparse.h"

#define STM_DEBUGGER STM_EMPTY
#include "jsparse.c"

#define gettimeofday(now, zone) memset(now, 0, sizeof(*(now)))
#define time(result) 0
#define mktime(parts) 0
#include "jsdate.c"

#define js_strtod unused_strtod
#include "jsdtoa.c"
#undef js_strtod

#undef sprintf
#define sprintf(to, ...) snprintf(to, 32, __VA_ARGS__)
#include "jsnumber.c"

double js_strtod(const char *text, char **end)
{
	char *digits = strndup(text, strspn(text, "0123456789+-.eE")), *rest;

	if (!digits)
		exit(2);
	double number = strtod(digits, &rest);
	if (end)
		*end = (char *)text + (rest - digits);
	free(digits);
	return number;
}

static void print(js_State *J)
{
	for (int i = 1, top = js_gettop(J); i < top; i++)
		printf("%s%s", i > 1 ? " " : "", js_tostring(J, i));
	putchar('\n');
	js_pushundefined(J);
}

static void report(js_State *J, const char *message)
{
	(void)J;
	puts(message);
}

int main(void)
{
	static char input[1 << 20];
	js_State *J = js_newstate(NULL, NULL, 0);

	if (!J)
		return 2;
	input[fread(input, 1, sizeof(input) - 1, stdin)] = '\0';
	js_setreport(J, report);
	js_newcfunction(J, print, "print", 0);
	js_setglobal(J, "print");
	return js_dostring(J, input);
}
