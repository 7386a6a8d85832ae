#include "robsid/files.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "support/scratch_folder.hpp"

namespace robsid {
namespace {

namespace fs = std::filesystem;

TEST(AtomicFile, KeepsTheOldFileUntilCommitted) {
  const ScratchFolder folder;
  write_file(folder / "a", "old");
  {
    AtomicFile file(folder / "a");
    file.write("new");
    EXPECT_EQ(read_file(folder / "a"), "old");
  }
  EXPECT_EQ(read_file(folder / "a"), "old");
  EXPECT_EQ(folder.entries(), 1);
}

TEST(AtomicFile, FollowsLinksAndKeepsPermissions) {
  const ScratchFolder folder;
  const fs::perms owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::create_symlink("a", folder / "link");
  write_file(folder / "link", "old");
  fs::permissions(folder / "a", owner_only);
  write_file(folder / "link", "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(read_file(folder / "a"), "new");
  EXPECT_EQ(fs::status(folder / "a").permissions(), owner_only);
}

TEST(Files, BadPathsAreFileErrors) {
  const ScratchFolder folder;
  EXPECT_THROW(write_file(folder / "missing/a", ""), FileError);
  EXPECT_THROW(write_file(folder / "", ""), FileError);
  EXPECT_THROW(read_file(folder / "missing"), FileError);
  EXPECT_THROW(read_file(folder / ""), FileError);
  EXPECT_EQ(folder.entries(), 0);
}

TEST(Files, AnOutputMayNotReplaceAnotherFile) {
  const ScratchFolder folder;
  write_file(folder / "log", "");
  fs::create_hard_link(folder / "log", folder / "twin");
  const std::vector<fs::path> others{folder / "log", folder / "planned"};
  EXPECT_THROW(require_distinct_output(folder / "twin", others), InputError);
  EXPECT_THROW(require_distinct_output(folder / "./planned", others), InputError);
  EXPECT_NO_THROW(require_distinct_output(folder / "model", others));
}

}  // namespace
}  // namespace robsid
