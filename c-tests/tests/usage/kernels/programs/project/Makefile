# An ordinary Makefile for nvcc. To build in another folder, pass -f and set VPATH to this one.

CUDA_PATH ?= /usr/local/cuda
NVCC ?= $(CUDA_PATH)/bin/nvcc

CXXFLAGS := -O2 -std=c++17 -Wall -Wextra -Werror -I$(CUDA_PATH)/include
NVCCFLAGS := -O3 -std=c++17 -lineinfo --use_fast_math -ccbin $(CXX) -Xptxas -O3 -Xcompiler -Wall,-Wextra,-Werror
GENCODE := -gencode arch=compute_70,code=sm_70 -gencode arch=compute_80,code=[sm_80,compute_80]
LDLIBS := -L$(CUDA_PATH)/lib64 -lcudadevrt -lcudart

DEVICE_OBJECTS := evaluate.o polynomial.o

polynomial: main.o $(DEVICE_OBJECTS) device_link.o
	$(CXX) $^ -o $@ $(LDLIBS)

device_link.o: $(DEVICE_OBJECTS)
	$(NVCC) $(GENCODE) -dlink $^ -o $@

%.o: %.cu
	$(NVCC) $(NVCCFLAGS) $(GENCODE) -MMD -MP -dc $< -o $@

-include $(DEVICE_OBJECTS:.o=.d)
