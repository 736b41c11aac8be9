/* A driver with one GPU, whose architecture is in C:\gpu\architecture.txt. */
#include <stdio.h>
#include <string.h>

#define API __declspec(dllexport) int

API cuDriverGetVersion(int* version) { return *version = 13020, 0; }
API cuInit(unsigned flags) { return 0; }
API cuDeviceGetCount(int* count) { return *count = 1, 0; }
API cuDeviceGet(int* device, int index) { return *device = index, 0; }
API cuDeviceGetName(char* name, int size, int device) { return strcpy(name, "GPU"), 0; }

API cuDeviceGetAttribute(int* value, int attribute, int device) {
  enum { COMPUTE_CAPABILITY_MAJOR = 75 };
  int architecture = 0;
  fscanf(fopen("C:\\gpu\\architecture.txt", "r"), "%d", &architecture);
  *value = attribute == COMPUTE_CAPABILITY_MAJOR ? architecture / 10 : architecture % 10;
  return 0;
}
