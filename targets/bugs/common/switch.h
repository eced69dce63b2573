/* Put before every file of the private build. */
extern int planted_bug; /* the one that acts, or 0 */
