# make install and make dist.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
INCLUDEDIR ?= $(PREFIX)/include
LIBDIR ?= $(PREFIX)/lib

HEADERS := $(shell find include -name '*.h' -printf '%P\n')
ARCHIVE := $(BUILD)/shoal-$(VERSION).tar.gz

# The pkg-config file names these folders, and is read from anywhere.
ifneq ($(filter install,$(MAKECMDGOALS)),)
$(foreach d,BINDIR INCLUDEDIR LIBDIR,$(if $(filter /%,$(firstword $($(d)))),, \
    $(error PREFIX and $(d) must be absolute paths, and $(d) is "$($(d))")))
endif

# Through the environment, paths and texts reach the shell with no need of escapes.
install: export bindir = $(DESTDIR)$(BINDIR)
install: export includedir = $(DESTDIR)$(INCLUDEDIR)
install: export libdir = $(DESTDIR)$(LIBDIR)

SPACE := $() $()
escape_spaces = $(subst $(SPACE),\$(SPACE),$(1))

define PKG_CONFIG_FILE
includedir=$(call escape_spaces,$(INCLUDEDIR))
libdir=$(call escape_spaces,$(LIBDIR))

Name: Shoal
Description: Factors and solves many small matrices at once, on an NVIDIA GPU or on the CPU
Version: $(VERSION)
Cflags: -I$${includedir}
Libs: -L$${libdir} -lshoal
Libs.private: $(LIBS)
endef

# What the two files of the CMake package need to know of this build.
define CMAKE_BUILD_FILE
set(_shoal_version $(VERSION))
set(_shoal_interface_version $(INTERFACE_VERSION))
set(_shoal_includedir "$(shell realpath -ms --relative-to="$(LIBDIR)" "$(INCLUDEDIR)")")
set(_shoal_dependencies $(LIBS))
endef

install: export pkg_config_file = $(PKG_CONFIG_FILE)
install: export cmake_build_file = $(CMAKE_BUILD_FILE)

.PHONY: install dist
install: $(BUILD)/libshoal.so $(BUILD)/libshoal.a $(BUILD)/shoal-bench
	for h in $(HEADERS); do install -Dm644 include/$$h "$$includedir/$$h" || exit; done
	install -Dm755 $(BUILD)/shoal-bench "$$bindir/shoal-bench"
	install -Dm644 $(BUILD)/libshoal.a "$$libdir/libshoal.a"
	install -m755 $(BUILD)/libshoal.so "$$libdir/libshoal.so.$(VERSION)"
	ln -sf libshoal.so.$(VERSION) "$$libdir/$(SONAME)"
	ln -sf $(SONAME) "$$libdir/libshoal.so"
	printf '%s\n' "$$pkg_config_file" | install -Dm644 /dev/stdin "$$libdir/pkgconfig/shoal.pc"
	install -Dm644 -t "$$libdir/cmake/shoal" packaging/*.cmake
	printf '%s\n' "$$cmake_build_file" | install -m644 /dev/stdin "$$libdir/cmake/shoal/build.cmake"

dist:
	git archive --prefix=shoal-$(VERSION)/ --output=$(ARCHIVE) HEAD
