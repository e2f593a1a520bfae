package render

import (
	"image/color"
	"math"

	"plumbline/spatial"
)

// pixel is sRGB with red in the lowest byte. While a row is shaded, the highest byte is the surface's relief:
// the mild light that a layer's colours get, so that shapes read through a heatmap that still matches its legend.
type pixel uint32

const (
	redBlue pixel = 0x00ff00ff
	green   pixel = 0x0000ff00
	topByte pixel = 0xff000000
)

func pack(c color.NRGBA) pixel { return pixel(c.R) | pixel(c.G)<<8 | pixel(c.B)<<16 }

// weight turns an alpha byte into 256ths.
func weight(alpha uint8) pixel { return pixel(alpha) + pixel(alpha>>7) }

// sum returns (p*kp + q*kq)/256 with p's top byte. The weights add up to 256 at most.
func (p pixel) sum(kp pixel, q pixel, kq pixel) pixel {
	return ((p&redBlue)*kp+(q&redBlue)*kq)>>8&redBlue | ((p&green)*kp+(q&green)*kq)>>8&green | p&topByte
}

// mix moves p toward q by k 256ths.
func (p pixel) mix(q, k pixel) pixel { return p.sum(256-k, q, k) }

// dim multiplies p by k 256ths.
func (p pixel) dim(k pixel) pixel { return (p&redBlue)*k>>8&redBlue | (p&green)*k>>8&green | p&topByte }

// muted is a quarter of the colour and three eighths of its grey.
func (p pixel) muted() pixel {
	grey := ((p&redBlue)*0x10001>>16 + p>>7&0x1fe) * 3 >> 5
	return p>>2&0x3f3f3f + grey*0x010101 | p&topByte
}

// The lights are fixed in the world, and no two sides of a box get the same amount.
const (
	keyX, keyY, keyZ    = 0.14, 0.80, 0.58
	fillX, fillY, fillZ = -0.85, 0.1, -0.5
)

// Base colours are squeezed into this range, so that black shows on the background and white leaves room for markers.
const darkest, brightest = 0.03, 0.44

// illuminate returns the linear light on a surface with unit normal n, and its relief in a pixel's top byte.
func illuminate(n spatial.Vec3F) (light spatial.Vec3F, relief pixel) {
	key, fill, sky := unit(n[0]*keyX+n[1]*keyY+n[2]*keyZ), unit(n[0]*fillX+n[1]*fillY+n[2]*fillZ), 0.5+0.5*n[1]
	light = spatial.Vec3F{
		0.10 + 0.15*sky + 0.76*key + 0.10*fill,
		0.11 + 0.20*sky + 0.73*key + 0.13*fill,
		0.14 + 0.30*sky + 0.60*key + 0.19*fill,
	}
	return light, pixel(min(255, 150+132*light[1])) << 24
}

// reflect returns the linear colour of a surface under a light. Dark colours are lifted, and keep their hue.
func reflect(light spatial.Vec3F, base, vertex spatial.Color) (c spatial.Vec3F) {
	for i := range c {
		c[i] = float32(base[i]) * float32(vertex[i]) * (1.0 / (0xffff * 0xffff))
	}
	gain := (brightest - darkest) / sqrt(0.02+0.98*max(c[0], c[1], c[2]))
	for i := range c {
		c[i] = light[i] * (darkest + gain*c[i])
	}
	return c
}

// flatColor lights triangle t as if its normal were n and its corners had one colour.
func (m *Mesh) flatColor(t int, n spatial.Vec3F) pixel {
	mean := spatial.White
	if m.colors != nil {
		for i := range mean {
			mean[i] = uint16((int(m.colors[t][0][i]) + int(m.colors[t][1][i]) + int(m.colors[t][2][i])) / 3)
		}
	}
	light, relief := illuminate(n)
	c := reflect(light, m.parts[m.faces[t].part()].Color, mean)
	return encode(c[0], c[1], c[2]) | relief
}

const gammaSteps = 4096

var gamma = func() (table [gammaSteps]uint8) {
	for i := range table {
		v := (float64(i) + 0.5) / gammaSteps
		if v > 0.0031308 {
			table[i] = uint8(255*(1.055*math.Pow(v, 1/2.4)-0.055) + 0.5)
		} else {
			table[i] = uint8(255*12.92*v + 0.5)
		}
	}
	return table
}()

func toSRGB(v float32) pixel { return pixel(gamma[max(0, min(gammaSteps-1, int(v*gammaSteps)))]) }

func encode(r, g, b float32) pixel { return toSRGB(r) | toSRGB(g)<<8 | toSRGB(b)<<16 }

// SRGB converts a linear colour, such as the light under an entity, for use in a [Style].
func SRGB(c spatial.Color) color.NRGBA {
	return color.NRGBA{gamma[c[0]>>4], gamma[c[1]>>4], gamma[c[2]>>4], 255}
}
