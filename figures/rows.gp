# Lays out a figure whose records stand in labelled rows under headings, across one or more panels.
# The caller may first set `panels`, `row_height` (pixels) and `legend`. It then loads panel.gp
# before each plot, and draws a record at row() in colour().
load "read.gp"
if (!exists("panels")) { panels = 1 }
if (!exists("row_height")) { row_height = 22 }
if (!exists("legend")) { legend = 0 }

array group[records]; array name[records]; array note[records]; array y[records]
array setup_name[records]; array setup_colour[records]; array setup_series[records]
stats data every ::1 using (i = int($0) + 1, group[i] = strcol(GROUP), name[i] = strcol(LABEL), \
	note[i] = strcol(NOTE), setup_name[i] = strcol(SETUP), setup_series[i] = int(column(SERIES)), \
	setup_colour[i] = rgb(strcol(COLOUR))) nooutput
starts_group(i) = i == 1 ? 1 : group[i] ne group[i - 1]
starts_row(i) = starts_group(i) ? 1 : name[i] ne name[i - 1]

# y counts pixels down from the top of the panels.
depth = 0; names_width = 60; notes_width = 0; series = 0
do for [i = 1:records] {
	if (starts_group(i)) { depth = depth + 28 }
	if (starts_row(i)) {
		depth = depth + row_height
		names_width = max(names_width, text_width(name[i]))
		caption_width = max(caption_width, 1.15 * text_width(group[i]) + 28)
	}
	y[i] = depth - row_height / 2.0
	notes_width = max(notes_width, text_width(note[i]))
	series = max(series, setup_series[i])
}

array key_record[series]
do for [s = 1:series] { key_record[s] = 0 }
do for [i = 1:records] { key_record[setup_series[i]] = i }
key_width = 0
do for [s = 1:series] {
	if (key_record[s]) { key_width = max(key_width, text_width(setup_name[key_record[s]]) + 40) }
}

panel_gap = 36
panels_left = names_width + 40
width = int(max(max(760, caption_width), panels_left + max(420, 150 * panels) + notes_width + 44))
panels_right = width - notes_width - (notes_width > 0 ? 34 : 28)
keys_across = max(1, int((width - 28) / key_width))
panels_top = 52 + (legend ? 4 + 20 * ((series - 1) / keys_across + 1) : 0)
depth = depth + 6
height = int(panels_top + depth + 74)
load "page.gp"

# Where set-ups share a row, shapes tell them apart in grey print too.
array shapes[8] = [7, 5, 9, 13, 11, 15, 6, 4]
shape(s) = shapes[(int(s) - 1) % 8 + 1]
row(unused) = y[int(column(0)) + 1]
colour(unused) = setup_colour[int(column(0)) + 1]
# Spreads the dots of one row, the same way every time.
jitter(unused) = (column(0) * 0.618034 - floor(column(0) * 0.618034) - 0.5) * 0.6 * row_height
# The value in a column, if the record belongs to the current panel.
shown(c) = column(PANEL) == panel ? column(c) : NaN

do for [i = 1:records] {
	at = Y(panels_top + y[i])
	if (starts_group(i)) {
		set label group[i] at screen X(margin), Y(panels_top + y[i] - row_height / 2.0 - 10) \
			font bold textcolor rgb ink front
	}
	if (starts_row(i)) {
		set label name[i] at screen X(panels_left - 14), at right textcolor rgb ink
		if (note[i] ne "") {
			set label note[i] at screen X(panels_right + 18), at textcolor rgb soft
		}
	}
}
do for [s = 1:(legend ? series : 0)] {
	i = key_record[s]
	if (i) {
		left = margin + 6 + key_width * ((s - 1) % keys_across)
		at = Y(66 + 20 * ((s - 1) / keys_across))
		set label setup_name[i] at screen X(left + 11), at textcolor rgb ink
		set label "" at screen X(left), at \
			point pointtype shape(s) pointsize 0.9 * dot linewidth 1.5 linecolor rgb setup_colour[i]
	}
}

set border 1 linecolor rgb soft
set grid xtics linetype 1 linecolor rgb faint
set xtics nomirror out scale 0.6 offset 0, 0.35 textcolor rgb soft
unset ytics
set yrange [depth:0]
set tmargin at screen Y(panels_top)
set bmargin at screen Y(panels_top + depth)
set multiplot
panel = 0
