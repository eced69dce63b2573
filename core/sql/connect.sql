-- Run on every connection to a store.
PRAGMA foreign_keys = ON;
PRAGMA trusted_schema = OFF;
PRAGMA synchronous = NORMAL;
PRAGMA wal_autocheckpoint = 8000; -- pages; each checkpoint waits for the disk twice
