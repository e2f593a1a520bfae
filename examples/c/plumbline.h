/* Writes a Plumbline game log, from C99 or C++11. Copy this file into your game.
 *
 *   pl_line l;
 *   pl_header(&l, file); pl_text(&l, "axes", "unreal"); pl_end(&l);
 *   pl_floor(&l, file, frame, pl_xyz(x, y, z)); pl_got(&l, hit, height); pl_text(&l, "tag", "feet"); pl_end(&l);
 *
 * A line is an op, then any optional fields, then pl_end. Text is UTF-8. Threads that share a file need a lock round
 * each line, and round the query too if entities move meanwhile.
 *
 *   pl_text    tag, node, room, axes; a cache's value and truth
 *   pl_number  radius, max, scale, cellSize, tolerance, floorDepth; a cache's value and truth
 *   pl_int     category, mask, capacity, worker, node
 *   pl_flag    solid, ignoreBackFaces, excludeEdges, quiz
 *   pl_vector  half
 *   pl_ids     got, ignore, candidates; pl_names is the same for ids that are text
 */
#ifndef PLUMBLINE_H
#define PLUMBLINE_H

#include <stdio.h>
#include <string.h>

typedef struct { double x, y, z; } pl_vec;
typedef struct { FILE *file; } pl_line;

static inline pl_vec pl_xyz(double x, double y, double z) { pl_vec v = {x, y, z}; return v; }

/* Seventeen digits read back exactly. The text is examined, not the value, since fast-math compiles isnan away.
 * Whatever the locale uses as its decimal point becomes one dot. */
static inline void pl_put_number(pl_line *l, double v) {
    char text[64];
    int pointed = 0;
    snprintf(text, sizeof text, "%.17g", v);
    if (strpbrk(text, "nN#")) {
        fputs(!strstr(text, "inf") && !strstr(text, "INF") ? "\"NaN\"" : text[0] == '-' ? "\"-Inf\"" : "\"Inf\"", l->file);
        return;
    }
    for (const char *c = text; *c; c++) {
        if (strchr("0123456789e+-", *c)) fputc(*c, l->file);
        else if (!pointed++) fputc('.', l->file);
    }
}

static inline void pl_put_text(pl_line *l, const char *text) {
    fputc('"', l->file);
    for (const unsigned char *c = (const unsigned char *)(text ? text : ""); *c; c++) {
        if (*c < ' ' || *c == '"' || *c == '\\') fprintf(l->file, "\\u%04x", (unsigned)*c);
        else fputc(*c, l->file);
    }
    fputc('"', l->file);
}

static inline void pl_key(pl_line *l, const char *key) { fputc(',', l->file); pl_put_text(l, key); fputc(':', l->file); }

static inline void pl_text(pl_line *l, const char *key, const char *v) { pl_key(l, key); pl_put_text(l, v); }
static inline void pl_number(pl_line *l, const char *key, double v) { pl_key(l, key); pl_put_number(l, v); }
static inline void pl_int(pl_line *l, const char *key, long long v) { pl_key(l, key); fprintf(l->file, "%lld", v); }
static inline void pl_flag(pl_line *l, const char *key, int v) { pl_key(l, key); fputs(v ? "true" : "false", l->file); }

static inline void pl_vector(pl_line *l, const char *key, pl_vec v) {
    pl_key(l, key);
    fputc('[', l->file); pl_put_number(l, v.x);
    fputc(',', l->file); pl_put_number(l, v.y);
    fputc(',', l->file); pl_put_number(l, v.z);
    fputc(']', l->file);
}

static inline void pl_ids(pl_line *l, const char *key, const long long *ids, size_t count) {
    pl_key(l, key);
    fputc('[', l->file);
    for (size_t i = 0; i < count; i++) fprintf(l->file, i ? ",%lld" : "%lld", ids[i]);
    fputc(']', l->file);
}

static inline void pl_names(pl_line *l, const char *key, const char *const *ids, size_t count) {
    pl_key(l, key);
    fputc('[', l->file);
    for (size_t i = 0; i < count; i++) {
        if (i) fputc(',', l->file);
        pl_put_text(l, ids[i]);
    }
    fputc(']', l->file);
}

/* The height that a floor query found, or a ray's distance. */
static inline void pl_got(pl_line *l, int hit, double v) {
    pl_key(l, "got");
    if (hit) pl_put_number(l, v);
    else fputs("null", l->file);
}

static inline void pl_end(pl_line *l) { fputs("}\n", l->file); }

static inline void pl_header(pl_line *l, FILE *file) { l->file = file; fputs("{\"plumbline\":1", file); }

static inline void pl_op(pl_line *l, FILE *file, long long frame, const char *op) {
    l->file = file;
    fprintf(file, "{\"frame\":%lld", frame);
    pl_text(l, "op", op);
}

/* The ops. Follow pl_place and pl_remove with the id: pl_int(&l, "id", 7) or pl_text(&l, "id", "orc"). */
static inline void pl_place(pl_line *l, FILE *file, long long frame, pl_vec pos) { pl_op(l, file, frame, "place"); pl_vector(l, "pos", pos); }
static inline void pl_remove(pl_line *l, FILE *file, long long frame) { pl_op(l, file, frame, "remove"); }
static inline void pl_clear(pl_line *l, FILE *file, long long frame) { pl_op(l, file, frame, "clear"); }
static inline void pl_floor(pl_line *l, FILE *file, long long frame, pl_vec from) { pl_op(l, file, frame, "floor"); pl_vector(l, "from", from); }

static inline void pl_ray(pl_line *l, FILE *file, long long frame, pl_vec from, pl_vec dir, double reach) {
    pl_op(l, file, frame, "ray"); pl_vector(l, "from", from); pl_vector(l, "dir", dir); pl_number(l, "max", reach);
}

static inline void pl_circle(pl_line *l, FILE *file, long long frame, pl_vec at, double radius) {
    pl_op(l, file, frame, "circle"); pl_vector(l, "at", at); pl_number(l, "radius", radius);
}

static inline void pl_sphere(pl_line *l, FILE *file, long long frame, pl_vec at, double radius) {
    pl_op(l, file, frame, "sphere"); pl_vector(l, "at", at); pl_number(l, "radius", radius);
}

static inline void pl_box(pl_line *l, FILE *file, long long frame, pl_vec low, pl_vec high) {
    pl_op(l, file, frame, "box"); pl_vector(l, "min", low); pl_vector(l, "max", high);
}

static inline void pl_cache(pl_line *l, FILE *file, long long frame, const char *key, pl_vec pos, int hit) {
    pl_op(l, file, frame, "cache"); pl_text(l, "key", key); pl_vector(l, "pos", pos); pl_flag(l, "hit", hit);
}

#endif
