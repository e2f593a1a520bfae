using System;
using System.Collections;
using System.Globalization;
using System.Text;

/// <summary>
/// One line of a Plumbline game log. Copy this file into your game. Start with an op, add optional fields, and print it:
/// <code>file.WriteLine(Plumbline.Floor(frame, (p.x, p.y, p.z)).With("got", hit ? y : (float?)null).With("tag", "feet"));</code>
/// Header: axes, scale, cellSize, tolerance, floorDepth, ignoreBackFaces, excludeEdges, quiz.
/// Place: half, radius, category, solid. Any query: got, mask, ignore, tag. Floor: node, room.
/// Circle, Sphere and Box: capacity, candidates. Cache: worker, value, truth.
/// </summary>
public sealed class Plumbline
{
    readonly StringBuilder text = new StringBuilder("{");

    Plumbline() { }

    static Plumbline Op(long frame, string op) => new Plumbline().With("frame", frame).With("op", op);

    public static Plumbline Header() => new Plumbline().With("plumbline", 1);
    public static Plumbline Place(long frame, object id, (double, double, double) pos) => Op(frame, "place").With("id", id).With("pos", pos);
    public static Plumbline Remove(long frame, object id) => Op(frame, "remove").With("id", id);
    public static Plumbline Clear(long frame) => Op(frame, "clear");
    public static Plumbline Floor(long frame, (double, double, double) from) => Op(frame, "floor").With("from", from);
    public static Plumbline Ray(long frame, (double, double, double) from, (double, double, double) dir, double max) =>
        Op(frame, "ray").With("from", from).With("dir", dir).With("max", max);
    public static Plumbline Circle(long frame, (double, double, double) at, double radius) => Op(frame, "circle").With("at", at).With("radius", radius);
    public static Plumbline Sphere(long frame, (double, double, double) at, double radius) => Op(frame, "sphere").With("at", at).With("radius", radius);
    public static Plumbline Box(long frame, (double, double, double) min, (double, double, double) max) => Op(frame, "box").With("min", min).With("max", max);
    public static Plumbline Cache(long frame, string key, (double, double, double) pos, bool hit) =>
        Op(frame, "cache").With("key", key).With("pos", pos).With("hit", hit);

    public Plumbline With(string key, (double, double, double) v) => With(key, new[] { v.Item1, v.Item2, v.Item3 });

    /// <summary>Adds null, a bool, a number, a string, or a list of them.</summary>
    public Plumbline With(string key, object value)
    {
        if (text.Length > 1) text.Append(',');
        Quote(key);
        text.Append(':');
        Put(value);
        return this;
    }

    public override string ToString() => text + "}";

    void Put(object value)
    {
        if (value == null) text.Append("null");
        else if (value is bool) text.Append((bool)value ? "true" : "false");
        else if (value is float || value is double) PutNumber(Convert.ToDouble(value));
        else if (value is int || value is uint || value is long || value is ulong) text.Append(Convert.ToString(value, CultureInfo.InvariantCulture));
        else if (value is Enum) text.Append(((Enum)value).ToString("D"));
        else if (value is string || !(value is IEnumerable)) Quote(Convert.ToString(value, CultureInfo.InvariantCulture));
        else PutList((IEnumerable)value);
    }

    // G17 reads back exactly on every runtime, which R does not. JSON has no NaN or infinity, so those are quoted.
    void PutNumber(double v)
    {
        string digits = v.ToString("G17", CultureInfo.InvariantCulture);
        if (double.IsNaN(v) || double.IsInfinity(v)) Quote(digits);
        else text.Append(digits);
    }

    void PutList(IEnumerable items)
    {
        int start = text.Append('[').Length;
        foreach (object item in items)
        {
            if (text.Length > start) text.Append(',');
            Put(item);
        }
        text.Append(']');
    }

    // The line stays ASCII, so the file's encoding does not matter.
    void Quote(string value)
    {
        text.Append('"');
        foreach (char c in value)
        {
            if (c < ' ' || c > '~' || c == '"' || c == '\\') text.Append("\\u").Append(((int)c).ToString("x4"));
            else text.Append(c);
        }
        text.Append('"');
    }
}
