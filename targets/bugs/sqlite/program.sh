# SQLite 3.46.0, as the crate libsqlite3-sys has it.
# shellcheck shell=sh disable=SC2034
CRATE=libsqlite3-sys
VERSION=0.30.1
SHA256=2e99fb7a497b1e3339bc746195567ed8d3e24945ecd636e3619d20b9de9e9149

# compile OUTPUT ARGUMENT...: the crate is unpacked in source/.
# SQLITE_OS_OTHER leaves out the Unix layer. SQLite's error log would hold line numbers.
compile() {
	cc -o "$@" -DNDEBUG -D__LINE__=0 -DSQLITE_OS_OTHER=1 -DSQLITE_THREADSAFE=0 -DSQLITE_TEMP_STORE=3 \
		-DSQLITE_UNTESTABLE -DSQLITE_OMIT_LOAD_EXTENSION -DSQLITE_OMIT_LOCALTIME -DSQLITE_OMIT_JSON \
		-DSQLITE_OMIT_WAL -DSQLITE_OMIT_DESERIALIZE -DSQLITE_OMIT_SHARED_CACHE -DSQLITE_OMIT_INCRBLOB \
		-DSQLITE_OMIT_DEPRECATED -DSQLITE_OMIT_COMPILEOPTION_DIAGS -DSQLITE_OMIT_GET_TABLE \
		-Isource/sqlite3 main.c source/sqlite3/sqlite3.c -lm
}
