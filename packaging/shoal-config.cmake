# find_package(shoal) gives the targets shoal::shoal, which is shared, and shoal::static.
if(TARGET shoal::shoal)
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/build.cmake")

# Paths are relative to this file, so an installation can be moved. REALPATH sees through /lib where
# that is a link to /usr/lib.
get_filename_component(_shoal_libdir "${CMAKE_CURRENT_LIST_DIR}/../.." REALPATH)
get_filename_component(_shoal_includedir "${_shoal_libdir}/${_shoal_includedir}" ABSOLUTE)

add_library(shoal::shoal SHARED IMPORTED)
set_target_properties(shoal::shoal PROPERTIES
  IMPORTED_LOCATION "${_shoal_libdir}/libshoal.so.${_shoal_version}"
  IMPORTED_SONAME "libshoal.so.${_shoal_interface_version}"
  INTERFACE_INCLUDE_DIRECTORIES "${_shoal_includedir}")

add_library(shoal::static STATIC IMPORTED)
set_target_properties(shoal::static PROPERTIES
  IMPORTED_LOCATION "${_shoal_libdir}/libshoal.a"
  INTERFACE_INCLUDE_DIRECTORIES "${_shoal_includedir}"
  INTERFACE_LINK_LIBRARIES "${_shoal_dependencies}")
