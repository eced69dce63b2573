# Stands in for a figure whose data file has no records.
load "read.gp"
width = int(max(560, caption_width))
height = 110
caption[2] = "No run has the data for this figure."
load "page.gp"
unset border
unset tics
plot [0:1] [0:1] -1
