// A library of no known family. With ABI defined, it passes for one of the standard ABI.
int PMPI_Init(void) { return 0; }
int MPI_Init(void) __attribute__((weak, alias("PMPI_Init")));
int MPI_Barrier(void) { return 0; }
int MPI_Finalize(void) { return 0; }

#ifdef ABI
int PMPI_Abi_get_version(void) { return 0; }
#endif
