# A user's C++ project.
cmake_minimum_required(VERSION 4.4)
project(solve LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 23)

find_package(shoal ${WANTED} REQUIRED)

set_source_files_properties(solve.c PROPERTIES LANGUAGE CXX)
add_executable(shared solve.c)
target_link_libraries(shared PRIVATE shoal::shoal)
add_executable(static solve.c)
target_link_libraries(static PRIVATE shoal::static)
