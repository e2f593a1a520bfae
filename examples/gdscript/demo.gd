# Prints every op and field, for testdata/logs/storeys.gltf. Run it with: godot -s demo.gd
extends SceneTree

const Plumbline = preload("plumbline.gd")

func _init():
	var orc = "orc \"Grün\"\\\n" + char(1)
	print(Plumbline.header({"axes": "gltf", "cellSize": 2.5, "ignoreBackFaces": false}))
	print(Plumbline.place(1, orc, [Vector3(0.1, 0, 0).x, 1.0 / 3, -1.0 / 10000000], {"radius": 0.5, "category": 2}))
	print(Plumbline.place(1, 7, Vector3(2, 7, 3), {"half": Vector3(1, 0.5, 1), "solid": true}))
	print(Plumbline.floor_at(1, Vector3(2, 9, 3), {"got": 7.5, "tag": "feet"}))
	print(Plumbline.floor_at(1, Vector3(2, 9, 3), {"ignore": [7], "got": 5, "node": "Upper", "room": ""}))
	print(Plumbline.floor_at(1, Vector3(NAN, INF, -INF), {"got": null}))
	print(Plumbline.floor_at(1, [pow(2, 128) - pow(2, 104), pow(2, -149), -123456789 - 10.0 / 81], {"got": NAN}))
	print(Plumbline.ray(1, Vector3(2, 6, 3), Vector3(0, -2, 0), 100, {"got": 1}))
	print(Plumbline.circle(1, Vector3.ZERO, 5, {"got": [orc, 7], "capacity": 64}))
	print(Plumbline.sphere(1, Vector3.ZERO, 1, {"mask": 2, "got": [orc], "candidates": [orc, 7]}))
	print(Plumbline.remove(2, orc))
	print(Plumbline.box(2, Vector3(-9, -9, -9), Vector3(9, 9, 9), {"got": [7]}))
	print(Plumbline.clear(3))
	print(Plumbline.box(3, Vector3(-9, -9, -9), Vector3(9, 9, 9), {"got": []}))
	print(Plumbline.cache(3, "12,40", Vector3(12, 0, 40), true, {"worker": 3, "value": 64, "truth": 64}))
	quit()
