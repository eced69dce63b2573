# A row of boxes, one for each GROUP. Each record is a line of text in its box, and one with a
# SERIES is a set-up.
load "read.gp"
array group[records]; array line[records]; array tint[records]; array box[records]; array place[records]
stats data every ::1 using (i = int($0) + 1, group[i] = strcol(GROUP), line[i] = strcol(LABEL), \
	tint[i] = column(SERIES) > 0 ? rgb(strcol(COLOUR)) : -1) nooutput

boxes = 0; lines = 0
array box_width[records]; array box_title[records]
do for [i = 1:records] {
	if (i == 1 ? 1 : group[i] ne group[i - 1]) {
		boxes = boxes + 1
		box_title[boxes] = group[i]
		box_width[boxes] = 1.15 * text_width(group[i]) + 20
		n = 0
	}
	n = n + 1
	box[i] = boxes; place[i] = n; lines = max(lines, n)
	box_width[boxes] = max(box_width[boxes], text_width(line[i]) + (tint[i] < 0 ? 20 : 36))
}

gap = 24
edge(b) = 14 + (b > 1 ? sum [k = 1:b - 1] (box_width[k] + gap) : 0)
width = int(max(caption_width, edge(boxes + 1) - gap + 14))
top = 58
bottom = top + 40 + 18 * lines
height = bottom + 36
load "page.gp"

do for [b = 1:boxes] {
	set object rectangle from edge(b), top to edge(b) + box_width[b], bottom \
		fillcolor rgb "#f5f6f8" fillstyle solid border linecolor rgb soft linewidth 0.7
	set label box_title[b] at edge(b) + 10, top + 17 font bold textcolor rgb ink front
	if (b > 1) {
		set arrow from edge(b) - gap + 3, (top + bottom) / 2 rto gap - 7, 0 \
			head filled size first 7, 25 fixed linewidth 1.5 linecolor rgb soft
	}
}
do for [i = 1:records] {
	left = edge(box[i]) + 10
	down = top + 22 + 18 * place[i]
	set label line[i] at left + (tint[i] < 0 ? 0 : 16), down textcolor rgb ink front
	if (tint[i] >= 0) {
		set label "" at left + 5, down front point pointtype 7 pointsize dot linecolor rgb tint[i]
	}
}
unset border
unset tics
set margins 0, 0, 0, 0
plot [0:width] [height:0] -1
