// The harness drives a peer's program over its standard input and output. A request is three arrays: a verb, the
// number of a configuration, and floats. A reply is one. An array is its length in bytes, then those bytes.
#pragma once

#include <malloc.h>
#include <time.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

struct Request {
  std::string verb;
  std::vector<int32_t> config;
  std::vector<float> data;
};

template <class Array>
bool receive(Array& a) {
  uint64_t bytes;
  if (fread(&bytes, sizeof bytes, 1, stdin) != 1) return false;
  a.resize(bytes / sizeof a[0]);
  return fread(a.data(), 1, bytes, stdin) == bytes;
}

template <class Array>
void reply(const Array& a) {
  uint64_t bytes = a.size() * sizeof a[0];
  fwrite(&bytes, sizeof bytes, 1, stdout);
  fwrite(a.data(), 1, bytes, stdout);
  fflush(stdout);
}

[[noreturn]] inline void fail(const std::string& why) {
  fprintf(stderr, "%s\n", why.c_str());
  exit(2);
}

// timed replies with the nanoseconds of processor time that work takes.
template <class Work>
void timed(Work work) {
  timespec a, b;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &a);
  work();
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &b);
  reply(std::vector<double>{(b.tv_sec - a.tv_sec) * 1e9 + (b.tv_nsec - a.tv_nsec)});
}

// digest is the harness's function of the same name.
inline double digest(const int32_t* ids, size_t n) {
  double sum = 0;
  for (size_t i = 0; i < n; i++) sum += (uint32_t(ids[i]) + 1) * 0x9e3779b1u;
  return sum;
}

// serve says the library's name and its configurations, a line each, and then answers requests until there are no more.
template <class Handle>
int serve(const std::string& greeting, Handle handle) {
  // Freed memory is kept, as Go keeps it, so that a build is not charged for fresh pages.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  reply(greeting);
  for (Request r; receive(r.verb) && receive(r.config) && receive(r.data);) handle(r.verb, r.config.at(0), r.data);
  return 0;
}
