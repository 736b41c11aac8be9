#include "catalog/driver_branches.hpp"

namespace cudapick {
namespace {

struct DriverBranch {
  int number;
  int cuda_major;
  int cuda_minor;
};

constexpr DriverBranch k_driver_branches[] = {
    {410, 10, 0}, {418, 10, 1}, {440, 10, 2}, {450, 11, 0}, {455, 11, 1}, {460, 11, 2}, {465, 11, 3},
    {470, 11, 4}, {495, 11, 5}, {510, 11, 6}, {515, 11, 7}, {520, 11, 8}, {525, 12, 0}, {530, 12, 1},
    {535, 12, 2}, {545, 12, 3}, {550, 12, 4}, {555, 12, 5}, {560, 12, 6}, {565, 12, 7}, {570, 12, 8},
    {575, 12, 9}, {580, 13, 0}, {590, 13, 1}, {595, 13, 2},
};

}  // namespace

Version cuda_of_driver(const Version& driver) {
  Version cuda;
  for (const DriverBranch& branch : k_driver_branches) {
    if (branch.number <= driver.major()) cuda = {{branch.cuda_major, branch.cuda_minor}};
  }
  return cuda;
}

}  // namespace cudapick
