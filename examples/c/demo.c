/* Prints every op and field, for testdata/logs/storeys.gltf. It is valid as C and as C++. */
#include <float.h>
#include <locale.h>
#include <math.h>

#include "plumbline.h"

int main(void) {
    const char *orc = "orc \"Gr\xc3\xbc" "n\"\\\n\x01";
    const char *both[] = {orc, "7"};
    const long long lift[] = {7};
    FILE *f = stdout;
    pl_line l;
    setlocale(LC_ALL, "");

    pl_header(&l, f); pl_text(&l, "axes", "gltf"); pl_number(&l, "cellSize", 2.5); pl_flag(&l, "ignoreBackFaces", 0); pl_end(&l);
    pl_place(&l, f, 1, pl_xyz(0.1f, 1.0 / 3, -1e-7)); pl_text(&l, "id", orc); pl_number(&l, "radius", 0.5); pl_int(&l, "category", 2); pl_end(&l);
    pl_place(&l, f, 1, pl_xyz(2, 7, 3)); pl_int(&l, "id", 7); pl_vector(&l, "half", pl_xyz(1, 0.5, 1)); pl_flag(&l, "solid", 1); pl_end(&l);
    pl_floor(&l, f, 1, pl_xyz(2, 9, 3)); pl_got(&l, 1, 7.5); pl_text(&l, "tag", "feet"); pl_end(&l);
    pl_floor(&l, f, 1, pl_xyz(2, 9, 3)); pl_ids(&l, "ignore", lift, 1); pl_got(&l, 1, 5); pl_text(&l, "node", "Upper"); pl_text(&l, "room", ""); pl_end(&l);
    pl_floor(&l, f, 1, pl_xyz(NAN, INFINITY, -INFINITY)); pl_got(&l, 0, 0); pl_end(&l);
    pl_floor(&l, f, 1, pl_xyz(FLT_MAX, ldexp(1, -149), -123456789.12345679)); pl_got(&l, 1, NAN); pl_end(&l);
    pl_ray(&l, f, 1, pl_xyz(2, 6, 3), pl_xyz(0, -2, 0), 100); pl_got(&l, 1, 1); pl_end(&l);
    pl_circle(&l, f, 1, pl_xyz(0, 0, 0), 5); pl_names(&l, "got", both, 2); pl_int(&l, "capacity", 64); pl_end(&l);
    pl_sphere(&l, f, 1, pl_xyz(0, 0, 0), 1); pl_int(&l, "mask", 2); pl_names(&l, "got", both, 1); pl_names(&l, "candidates", both, 2); pl_end(&l);
    pl_remove(&l, f, 2); pl_text(&l, "id", orc); pl_end(&l);
    pl_box(&l, f, 2, pl_xyz(-9, -9, -9), pl_xyz(9, 9, 9)); pl_ids(&l, "got", lift, 1); pl_end(&l);
    pl_clear(&l, f, 3); pl_end(&l);
    pl_box(&l, f, 3, pl_xyz(-9, -9, -9), pl_xyz(9, 9, 9)); pl_ids(&l, "got", NULL, 0); pl_end(&l);
    pl_cache(&l, f, 3, "12,40", pl_xyz(12, 0, 40), 1); pl_int(&l, "worker", 3); pl_number(&l, "value", 64); pl_number(&l, "truth", 64); pl_end(&l);
    return 0;
}
