sum: sum.cu
	nvcc $< -o $@
