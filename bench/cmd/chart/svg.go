package main

import (
	"bytes"
	"fmt"
	"html"
)

// The layout, in pixels. Panels stand in two columns.
const (
	margin      = 20
	headerSpace = 84
	panelWidth  = 430
	titleSpace  = 24
	labelWidth  = 104
	barSpace    = 190 // for the longest bar in the chart
	rowHeight   = 22

	briskColor = "#0b6bcb"
	peerColor  = "#e08a1e"
	stdColor   = "#a7b0ba"
	textColor  = "#1f2328"
	faintColor = "#59636e"
)

type canvas struct{ bytes.Buffer }

func (c *canvas) text(x, y float64, attributes, color, s string) {
	fmt.Fprintf(c, `<text x="%.1f" y="%.1f" fill="%s" %s>%s</text>`+"\n", x, y, color, attributes, html.EscapeString(s))
}

func (c *canvas) bar(x, y, width, height float64, color string) {
	fmt.Fprintf(c, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>`+"\n", x, y, width, height, color)
}

// draw makes a panel for each operation. Speeds differ a hundredfold between
// rows, so each row's bars are scaled to its fastest library.
func draw(rows []row) []byte {
	var c canvas
	c.text(margin, 30, `font-size="17" font-weight="bold"`, textColor, "brisk beside the fastest other Go JSON library in each row")
	c.text(margin, 49, "", faintColor, "Longer is faster; each row has its own scale. "+platform())
	for i, key := range [][2]string{{briskColor, "brisk"}, {peerColor, "fastest peer"}, {stdColor, "standard library"}} {
		x := float64(margin + 110*i)
		c.bar(x, 60, 10, 10, key[0])
		c.text(x+15, 69, "", textColor, key[1])
	}
	bottoms := [2]float64{headerSpace, headerSpace}
	for i, panel := range split(rows, func(r row) string { return r.operation }) {
		bottoms[i%2] = c.panel(float64(margin+i%2*panelWidth), bottoms[i%2], panel)
	}
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%.0f" viewBox="0 0 %[1]d %.0[2]f" `+
		`font-family="Helvetica, Arial, sans-serif" font-size="12" role="img">`+"\n"+
		`<title>Speed of brisk, its fastest peer and encoding/json</title>`+"\n"+
		`<rect width="100%%" height="100%%" fill="#fff"/>`+"\n%[3]s</svg>\n",
		2*(margin+panelWidth), max(bottoms[0], bottoms[1]), c.Bytes())
}

// panel draws the rows of one operation from the top y down, and returns its bottom.
func (c *canvas) panel(x, y float64, rows []row) float64 {
	title := fmt.Sprintf("%s: %.2fx the fastest peer", rows[0].operation, geometricMean(rows, row.lead))
	c.text(x, y+15, `font-size="13" font-weight="bold"`, textColor, title)
	y += titleSpace
	for _, r := range rows {
		ours, peer := r.brisk(), r.fastestPeer()
		scale, left := barSpace/max(ours.speed, peer.speed), x+labelWidth
		c.text(left-8, y+12, `text-anchor="end"`, textColor, r.workload)
		c.bar(left, y, ours.speed*scale, 8, briskColor)
		c.bar(left, y+8, peer.speed*scale, 5, peerColor)
		c.bar(left, y+13, r.std().speed*scale, 4, stdColor)
		c.text(left+barSpace+44, y+12, `text-anchor="end" font-weight="bold"`, textColor, fmt.Sprintf("%.2fx", r.lead()))
		c.text(left+barSpace+50, y+12, "", faintColor, peer.library.Name)
		y += rowHeight
	}
	return y + 10
}
