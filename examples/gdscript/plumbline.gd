# Makes the lines of a Plumbline game log. It uses only what Godot 3 and 4 share. Copy this file into your game.
#
#   const Plumbline = preload("res://plumbline.gd")
#   file.store_line(Plumbline.floor_at(frame, feet, {"got": y if hit else null, "tag": "feet"}))
#
# The last argument holds the optional fields.
#   header: axes, scale, cellSize, tolerance, floorDepth, ignoreBackFaces, excludeEdges, quiz
#   place: half, radius, category, solid        any query: got, mask, ignore, tag
#   floor_at: node, room                        circle, sphere, box: capacity, candidates
#   cache: worker, value, truth

static func header(more = {}):
	return "{\"plumbline\":1" + _fields(more) + "}"

static func place(frame, id, pos, more = {}):
	return _line(frame, {"op": "place", "id": id, "pos": pos}, more)

static func remove(frame, id):
	return _line(frame, {"op": "remove", "id": id}, {})

static func clear(frame):
	return _line(frame, {"op": "clear"}, {})

static func floor_at(frame, from, more = {}):
	return _line(frame, {"op": "floor", "from": from}, more)

static func ray(frame, from, dir, reach, more = {}):
	return _line(frame, {"op": "ray", "from": from, "dir": dir, "max": reach}, more)

static func circle(frame, at, radius, more = {}):
	return _line(frame, {"op": "circle", "at": at, "radius": radius}, more)

static func sphere(frame, at, radius, more = {}):
	return _line(frame, {"op": "sphere", "at": at, "radius": radius}, more)

static func box(frame, low, high, more = {}):
	return _line(frame, {"op": "box", "min": low, "max": high}, more)

static func cache(frame, key, pos, hit, more = {}):
	return _line(frame, {"op": "cache", "key": key, "pos": pos, "hit": hit}, more)

static func _line(frame, fields, more):
	return "{\"frame\":" + str(int(frame)) + _fields(fields) + _fields(more) + "}"

static func _fields(fields):
	var text = ""
	for key in fields:
		text += "," + _quote(str(key)) + ":" + _json(fields[key])
	return text

static func _json(value):
	if value is Vector3:
		value = [value.x, value.y, value.z]
	if typeof(value) == TYPE_NIL:
		return "null"
	if value is bool:
		return "true" if value else "false"
	if value is int:
		return str(value)
	if value is float:
		return _number(value)
	if typeof(value) < TYPE_ARRAY: # the packed arrays come after it
		return _quote(str(value))
	var items = ""
	for item in value:
		items += ("," if items != "" else "") + _json(item)
	return "[" + items + "]"

static func _quote(text):
	text = text.replace("\\", "\\\\").replace("\"", "\\\"")
	if text.strip_escapes() != text:
		for code in range(1, 32):
			text = text.replace(char(code), "\\u%04x" % code)
	return "\"" + text + "\""

# Godot's own formats stop at a fixed number of decimals, which loses the last bits of a small number.
static func _number(value):
	if is_nan(value):
		return "\"NaN\""
	if is_inf(value):
		return "\"Inf\"" if value > 0 else "\"-Inf\""
	if value < 0:
		return "-" + _number(-value)
	if value == floor(value):
		return str(int(value)) if value < 1e18 else "%.0f" % value
	return str(int(value)) + "." + _decimals(value - floor(value))

# Long multiplication of a fraction, in base 2^24, to at least 18 significant digits.
static func _decimals(fraction):
	var limbs = []
	while fraction > 0:
		fraction *= 16777216.0
		limbs.push_front(int(fraction))
		fraction -= floor(fraction)
	var digits = ""
	while digits.lstrip("0").length() < 18:
		var carry = 0
		for i in range(limbs.size()):
			carry += limbs[i] * 1000000000
			limbs[i] = carry & 0xffffff
			carry >>= 24
		digits += str(carry).pad_zeros(9)
	return digits.rstrip("0")
