// Starts a rank of the yardstick. No library of ours names libmpi, so this opens it first.
#include <dlfcn.h>

#include <cstdio>

int main(int count, char** arguments) {
  if (count != 4) {
    fputs("rankgauge-yardstick is for `rankgauge bench binding`\n", stderr);
    return 2;
  }
  void* loops = dlopen(arguments[1], RTLD_NOW | RTLD_GLOBAL) == nullptr
                    ? nullptr
                    : dlopen(arguments[2], RTLD_NOW);
  void* serve = loops == nullptr ? nullptr : dlsym(loops, "rankgauge_serve_loops");
  if (serve == nullptr) {
    fprintf(stderr, "%s\n", dlerror());
    return 1;
  }
  return reinterpret_cast<int (*)(const char*)>(serve)(arguments[3]);
}
