# What find_package(hip) finds in a build for the CPU launch.
foreach(_target host device amdhip64)
  if(NOT TARGET hip::${_target})
    add_library(hip::${_target} INTERFACE IMPORTED)
    target_include_directories(hip::${_target} INTERFACE "${CMAKE_CURRENT_LIST_DIR}/include")
    target_link_libraries(hip::${_target} INTERFACE "${CMAKE_CURRENT_LIST_DIR}/lib64/libamdhip64.a")
  endif()
endforeach()
