/* Runs the Lua source text on standard input, then prints what it returns or its error. It has no
 * io, os, package or debug library, cannot load files or bytecode, and gets 256 MB of memory. */
#include <stdio.h>
#include <stdlib.h>

#include "lauxlib.h"
#include "lua.h"
#include "lualib.h"

#define MOST_MEMORY ((size_t)256 << 20)

static void *allocate(void *state, void *block, size_t old_size, size_t size)
{
	size_t *used = state;
	size_t others = *used - (block ? old_size : 0);

	if (size == 0) {
		free(block);
		block = NULL;
	} else if (size > MOST_MEMORY - others || !(block = realloc(block, size))) {
		return NULL;
	}
	*used = others + size;
	return block;
}

static int call_wrapped(lua_State *L)
{
	lua_pushvalue(L, lua_upvalueindex(1));
	lua_insert(L, 1);
	lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
	return lua_gettop(L);
}

static int load_text(lua_State *L)
{
	if (lua_gettop(L) < 3)
		lua_settop(L, 3);
	lua_pushliteral(L, "t");
	lua_replace(L, 3);
	return call_wrapped(L);
}

static int seed_without_clock(lua_State *L)
{
	if (lua_isnone(L, 1))
		lua_pushinteger(L, 0);
	return call_wrapped(L);
}

static void replace(lua_State *L, const char *library, const char *name, lua_CFunction wrapper)
{
	lua_getglobal(L, library);
	if (wrapper) {
		lua_getfield(L, -1, name);
		lua_pushcclosure(L, wrapper, 1);
	} else {
		lua_pushnil(L);
	}
	lua_setfield(L, -2, name);
	lua_pop(L, 1);
}

static void open_libraries(lua_State *L)
{
	luaL_requiref(L, LUA_GNAME, luaopen_base, 1);
	luaL_requiref(L, LUA_COLIBNAME, luaopen_coroutine, 1);
	luaL_requiref(L, LUA_STRLIBNAME, luaopen_string, 1);
	luaL_requiref(L, LUA_TABLIBNAME, luaopen_table, 1);
	luaL_requiref(L, LUA_UTF8LIBNAME, luaopen_utf8, 1);
	luaL_requiref(L, LUA_MATHLIBNAME, luaopen_math, 1);
	replace(L, LUA_GNAME, "dofile", NULL);
	replace(L, LUA_GNAME, "loadfile", NULL);
	replace(L, LUA_GNAME, "load", load_text);
	replace(L, LUA_STRLIBNAME, "dump", NULL);
	replace(L, LUA_MATHLIBNAME, "randomseed", seed_without_clock);
	lua_getfield(L, -1, "randomseed");
	lua_call(L, 0, 0);
	lua_settop(L, 0);
}

static int run(lua_State *L)
{
	open_libraries(L);
	lua_getglobal(L, "print");
	if (luaL_loadfilex(L, NULL, "t") != LUA_OK)
		return lua_error(L);
	lua_call(L, 0, LUA_MULTRET);
	if (lua_gettop(L) > 1)
		lua_call(L, lua_gettop(L) - 1, 0);
	return 0;
}

int main(void)
{
	size_t used = 0;
	lua_State *L = lua_newstate(allocate, &used);

	if (!L)
		return 2;
	lua_pushcfunction(L, run);
	int failed = lua_pcall(L, 0, 0, 0) != LUA_OK;
	if (failed)
		printf("error: %s\n",
		       lua_isstring(L, -1) ? lua_tostring(L, -1) : luaL_typename(L, -1));
	lua_close(L);
	return failed;
}
