// Floor queries as Embree's single rays, straight down, in robust mode and on one thread.
#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif
#ifdef __x86_64__
#include <pmmintrin.h>
#endif

#include <cmath>
#include <numeric>

#include "serve.h"

static const RTCBuildQuality qualities[] = {RTC_BUILD_QUALITY_LOW, RTC_BUILD_QUALITY_MEDIUM, RTC_BUILD_QUALITY_HIGH};

static RTCDevice device;
static RTCScene scenes[3];
static std::vector<float> corners, points, heights;
static std::vector<uint32_t> indices;

static RTCScene build(RTCBuildQuality quality) {
  RTCScene scene = rtcNewScene(device);
  rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
  rtcSetSceneBuildQuality(scene, quality);
  RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
  rtcSetGeometryBuildQuality(mesh, quality);
  rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, corners.data(), 0, 12, indices.size());
  rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, indices.data(), 0, 12, indices.size() / 3);
  rtcCommitGeometry(mesh);
  rtcAttachGeometry(scene, mesh);
  rtcReleaseGeometry(mesh);
  rtcCommitScene(scene);
  return scene;
}

static void drop(RTCScene scene) {
#if RTC_VERSION_MAJOR < 4
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
#endif
  for (size_t i = 0; i < heights.size(); i++) {
    RTCRayHit q;
    q.ray = {points[3 * i], points[3 * i + 1], points[3 * i + 2], 0, 0, -1, 0, 0, INFINITY, ~0u, 0, 0};
    q.hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if RTC_VERSION_MAJOR < 4
    rtcIntersect1(scene, &context, &q);
#else
    rtcIntersect1(scene, &q);
#endif
    heights[i] = q.ray.org_y - q.ray.tfar;
  }
}

int main() {
#ifdef __x86_64__
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);  // as Embree's manual advises
  _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
#endif
  device = rtcNewDevice("threads=1");
  if (!device) fail("Embree does not start on this processor");
  rtcSetDeviceErrorFunction(device, [](void*, RTCError, const char* why) { fail(why); }, nullptr);
  const char* greeting = "Embree " RTC_VERSION_STRING "\nMorton codes\nmedium quality\nhigh quality";
  return serve(greeting, [](const std::string& verb, int config, std::vector<float>& data) {
    RTCScene& scene = scenes[config];
    if (verb == "triangles") {
      indices.resize(data.size() / 3);
      std::iota(indices.begin(), indices.end(), 0);
      corners = data;
      corners.push_back(0);  // Embree reads 16 bytes at the last corner
      reply(std::string());
    } else if (verb == "points") {
      points = data;
      heights.resize(points.size() / 3);
      reply(std::string());
    } else if (verb == "build") {
      if (scene) rtcReleaseScene(scene);
      timed([&] { scene = build(qualities[config]); });
    } else if (verb == "floor") {
      timed([&] { drop(scene); });
    } else if (verb == "floor-answers") {
      drop(scene);
      reply(std::vector<double>(heights.begin(), heights.end()));
    } else {
      fail("unknown request " + verb);
    }
  });
}
