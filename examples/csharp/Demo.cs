// Prints every op and field, for testdata/logs/storeys.gltf, in a culture that has decimal commas.
using System;
using System.Globalization;

static class Demo
{
    static void Main()
    {
        CultureInfo.CurrentCulture = new CultureInfo("de-DE");
        const string orc = "orc \"Gr\u00fcn\"\\\n\u0001";
        foreach (Plumbline line in new[] {
            Plumbline.Header().With("axes", "gltf").With("cellSize", 2.5).With("ignoreBackFaces", false),
            Plumbline.Place(1, orc, (0.1f, 1.0 / 3, -1e-7)).With("radius", 0.5f).With("category", 2),
            Plumbline.Place(1, 7, (2, 7, 3)).With("half", (1f, 0.5f, 1f)).With("solid", true),
            Plumbline.Floor(1, (2, 9, 3)).With("got", 7.5).With("tag", "feet"),
            Plumbline.Floor(1, (2, 9, 3)).With("ignore", new[] { 7 }).With("got", 5).With("node", "Upper").With("room", ""),
            Plumbline.Floor(1, (double.NaN, double.PositiveInfinity, double.NegativeInfinity)).With("got", (float?)null),
            Plumbline.Floor(1, (float.MaxValue, float.Epsilon, -123456789.12345679)).With("got", float.NaN),
            Plumbline.Ray(1, (2, 6, 3), (0, -2, 0), 100).With("got", 1),
            Plumbline.Circle(1, (0, 0, 0), 5).With("got", new object[] { orc, 7 }).With("capacity", 64),
            Plumbline.Sphere(1, (0, 0, 0), 1).With("mask", 2).With("got", new[] { orc }).With("candidates", new object[] { orc, 7 }),
            Plumbline.Remove(2, orc),
            Plumbline.Box(2, (-9, -9, -9), (9, 9, 9)).With("got", new[] { 7 }),
            Plumbline.Clear(3),
            Plumbline.Box(3, (-9, -9, -9), (9, 9, 9)).With("got", new int[0]),
            Plumbline.Cache(3, "12,40", (12, 0, 40), true).With("worker", 3).With("value", 64).With("truth", 64),
        }) Console.WriteLine(line);
    }
}
