// Runs the kernels of the SPIR-V module in argv[1] on an OpenCL runtime, as server.rs requests.

#define CL_TARGET_OPENCL_VERSION 300
#include "server.h"
#include <CL/cl.h>

static void check(cl_int status, const char *action) {
  if (status != CL_SUCCESS)
    fprintf(stderr, "cannot %s: OpenCL's error %d\n", action, status), exit(EXIT_FAILURE);
}

static cl_program build(const char *path, cl_context context, cl_device_id device) {
  static char text[1 << 26];
  FILE *file = fopen(path, "rb");
  if (!file)
    perror(path), exit(EXIT_FAILURE);
  cl_int status;
  const cl_program program = clCreateProgramWithIL(context, text, fread(text, 1, sizeof text, file), &status);
  check(status, "read the module");
  status = clBuildProgram(program, 1, &device, "", NULL, NULL);
  if (status != CL_SUCCESS && !clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL))
    fputs(text, stderr);
  check(status, "build the module");
  return program;
}

int main(int count, char **words) {
  cl_platform_id platform;
  cl_device_id device;
  cl_int status;
  check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL), "find the CPU");
  const cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status, "make a context");
  const cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
  check(status, "make a queue");
  const cl_program program = build(words[count - 1], context, device);

  announce();
  for (;;) {
    const struct Request request = receive();
    const cl_kernel kernel = clCreateKernel(program, request.kernel, &status);
    check(status, "find the kernel");
    cl_mem buffers[MOST_ARGUMENTS];
    for (uint32_t index = 0; index < request.count; ++index) {
      const struct Argument *argument = &request.arguments[index];
      if (argument->kind == BUFFER) {
        const cl_mem_flags flags = argument->size ? CL_MEM_COPY_HOST_PTR : 0;
        buffers[index] = clCreateBuffer(context, flags, argument->size + !flags, flags ? argument->bytes : NULL, &status);
        check(status, "make a buffer");
        check(clSetKernelArg(kernel, index, sizeof(cl_mem), &buffers[index]), "pass a buffer");
      } else {
        check(clSetKernelArg(kernel, index, argument->size, argument->bytes), "pass a value");
      }
    }
    if (request.dynamic_shared)
      check(clSetKernelArg(kernel, request.count, request.dynamic_shared, NULL), "pass local memory");

    size_t all[3], local[3];
    for (int axis = 0; axis < 3; ++axis)
      all[axis] = request.grid[axis], local[axis] = request.block[axis];
    check(clEnqueueNDRangeKernel(queue, kernel, 3, NULL, all, local, 0, NULL, NULL), "launch");
    check(clFinish(queue), "finish the launch");
    for (uint32_t index = 0; index < request.count; ++index) {
      const struct Argument *argument = &request.arguments[index];
      if (argument->kind == BUFFER && argument->size)
        check(clEnqueueReadBuffer(queue, buffers[index], CL_TRUE, 0, argument->size, argument->bytes, 0, NULL, NULL),
              "read a buffer");
      if (argument->kind == BUFFER)
        clReleaseMemObject(buffers[index]);
    }
    clReleaseKernel(kernel);
    answer(&request);
  }
}
