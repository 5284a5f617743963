// Each test builds a copy of the sources, which takes seconds only if the compiler's cache has it.
#include <gmock/gmock.h>

#include "reports/files.hpp"
#include "reports/terminal_text.hpp"
#include "tests/install/reader.hpp"
#include "tests/support/libraries.hpp"

namespace opconform::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

class Packages : public ::testing::Test, protected Workspace {
 protected:
  /// A repository of the sources as they stand, committed or not.
  void SetUp() override {
    if (COMPILER_IS_CACHED == 0)
      OPCONFORM_SKIP_OR_FAIL("this build has no ccache: use scripts/test");
    OPCONFORM_NEED_LIBRARY("onnxruntime");
    const std::string git =
        "git -c user.name=test -c user.email= -c commit.gpgsign=false "
        "--git-dir=opconform.git --work-tree=" +
        reports::shell_word(source_path(""));
    reader("", "").type({"git init --quiet --bare --initial-branch=main opconform.git",
                         git + " add --all",
                         git + " commit --quiet --no-verify --message=Sources"});
    ASSERT_FALSE(HasFailure());
  }

  Reader reader(const std::string& prefix, const std::string& folder) const {
    return {*this, path(prefix), path(folder)};
  }

  void expect_main_job_works(const std::string& prefix) const {
    SCOPED_TRACE(prefix);
    const Reader user = reader(prefix, "job");
    user.give_own_files();
    const std::string few = " --dtype float32 --cases 20 --where elements=..100";
    const std::string output =
        user.type({"opconform run --backend ./libmylib.so" + few + "  # exit 1",
                   "opconform replay out/cases --backend ./libmylib.so --launcher env  # exit 1",
                   "opconform run --backend my_kernels.py --op add" + few + "  # exit 0",
                   "opconform run --backend eigen --op sqrt --known eigen" + few + "  # exit 0",
                   "test -s out/report.html", "command -v opconform"});
    EXPECT_THAT(output, HasSubstr(path(prefix) + "/bin/opconform\n"));
    fs::remove_all(path("job"));
  }

  void expect_shipped_backends_work(const std::string& prefix) const {
    const Reader user = reader(prefix, "libraries");
    const std::string few = " --op add --dtype float32 --cases 5 --where elements=..100  # exit 0";
    user.type({"opconform run --backend opencl" + few});
    OPCONFORM_NEED_LIBRARY("onnxruntime-cpp");
    user.type({"opconform run --known onnxruntime --backend onnxruntime,library=" +
               reports::shell_word(library_folder("onnxruntime").string()) + few});
    OPCONFORM_NEED_LIBRARY("torch");
    user.type({"opconform run --known torch --backend torch,python=" +
               reports::shell_word(library_python("torch")) + few});
  }
};

TEST_F(Packages, WorkAnywhereOnceTheSourcesAndTheBuildAreGone) {
  reader("", "").type({"git clone --quiet opconform.git checkout"});
  const Reader builder = reader("checkout/.local", "checkout");
  builder.follow(source_path("README.md"));
  builder.follow(source_path("docs/install.md"));
  const std::string control = reader("", "").type(
      {"mv checkout/.local 'moved here'", "mkdir tarball",
       "dpkg-deb --extract checkout/opconform_*.deb deb",
       "tar --extract --file checkout/opconform-*.tar.gz --directory tarball --strip-components=1",
       "dpkg-deb --field checkout/opconform_*.deb Depends", "rm -rf checkout opconform.git",
       "diff --recursive --brief tarball deb/usr  # exit 0"});
  ASSERT_FALSE(HasFailure());
  EXPECT_THAT(control, HasSubstr("libfmt"));

  for (const char* prefix : {"moved here", "tarball", "deb/usr"}) expect_main_job_works(prefix);

  // The examples that come with it are the projects that find_package(opconform).
  const std::string manual = "tarball/share/doc/opconform";
  for (const char* page : {"backends/c.md", "adding-an-op.md", "gtest.md"})
    reader("tarball", manual).follow(path(manual + "/docs/" + page));
  expect_shipped_backends_work("tarball");

  reader("", "").type({"mv " + manual + "/build/my_ops/my_conform deb/usr/bin", "rm -r tarball",
                       "deb/usr/bin/my_conform run --backend eigen --op add --cases 5  # exit 0"});
}

TEST_F(Packages, AProjectCanFetchTheSourcesInstead) {
  const std::string page = reports::read_file(source_path("docs/install.md"));
  fs::copy(source_path("examples/custom_op"), path("project"));
  write("project/CMakeLists.txt", fenced_blocks(page, "cmake").at(0));
  const std::string configure =
      "cmake -S project -DOPCONFORM_GIT_URL=\"file://$PWD/opconform.git\" "
      "-DFETCHCONTENT_BASE_DIR=\"$PWD/fetched\" -B ";
  // ccache knows a source by its path from the build folder. So once the sources have been fetched,
  // the project is built in the folder that our own build has in them.
  const std::string build = "fetched/opconform-src/build";
  reader("", "").type({configure + "build", configure + build,
                       "export CCACHE_BASEDIR=$PWD/fetched/opconform-src",
                       "cmake --build " + build + " --target my_conform",
                       build + "/my_conform run --backend project/kernels.py --cases 20 --where "
                               "elements=..100  # exit 0"});
  const auto report = nlohmann::json::parse(reports::read_file(path("out/report.json")));
  EXPECT_GE(report["summary"]["passed"], 80);
}

}  // namespace
}  // namespace opconform::testing
