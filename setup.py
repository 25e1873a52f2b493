"""Has the Makefile build the extension. Its variables, such as CUDA, come from the environment."""

import os
import re
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext


class Make(build_ext):
    def build_extension(self, ext: Extension) -> None:
        built = Path(os.environ.get("BUILD", "build"), "python/shoal/_native.abi3.so")
        if subprocess.call(["make", f"PYTHON={sys.executable}", built]) != 0:
            sys.exit("make failed. On Debian or Ubuntu, `make deps` installs what it needs.")
        installed = Path(self.get_ext_fullpath(ext.name))
        installed.parent.mkdir(parents=True, exist_ok=True)
        self.copy_file(str(built), str(installed))


header = Path("include/shoal/version.h").read_text()
setup(
    version=".".join(re.findall(r"define SHOAL_VERSION_\w+ (\d+)", header)),
    ext_modules=[Extension("shoal._native", [], py_limited_api=True)],
    cmdclass={"build_ext": Make},
    options={"bdist_wheel": {"py_limited_api": "cp310"}, "build": {"force": "1"}},
)
