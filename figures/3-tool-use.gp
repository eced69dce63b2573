load "rows.gp"
axis = "Share of runs that called a tool under test"
load "shares.gp"
plot data every ::1 using VALUE:(row(0)):(0):VALUE:(row(0) - 7):(row(0) + 7):(colour(0)) \
	with boxxyerror linecolor rgb variable fillstyle solid noborder
