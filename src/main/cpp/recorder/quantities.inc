// Every quantity that is measured for a region. From an entry follow the fields of RankRecord and
// Totals, the fold, the JSON key, the CSV column, and Java's Totals (see cmake/Quantities.cmake).
//
//   OF_RANK(key, zero, meaning)                 a whole number for each rank
//   OF_BOTH(key, zero, type, fold, meaning)     likewise, and folded over the ranks
//   OF_TOTALS(key, zero, type, fold, meaning)   exists only folded; run/fold.cpp computes it
//
// `zero` is REQUIRED if every run file has the total, OPTIONAL if a missing one means 0, and UNKNOWN
// if a missing one and 0 both mean that it was not measured. A new quantity is never REQUIRED.
OF_TOTALS(numMpiRanks, REQUIRED, Count, sum, "the ranks that entered the region")
OF_TOTALS(numNodes, REQUIRED, Count, sum, "their nodes")
OF_BOTH(numCpus, REQUIRED, Count, sum, "the threads whose time is accounted for")
OF_TOTALS(avgCpus, REQUIRED, Quotient, sum, "accounted thread time over elapsed time, summed over ranks")
OF_BOTH(numOmpThreads, REQUIRED, Count, sum, "each rank's largest team, summed")
OF_BOTH(numAvailableCpus, REQUIRED, Count, sum, "the nodes' cores")
OF_TOTALS(numOversubscribedNodes, REQUIRED, Count, sum, "the nodes with more accounted threads than cores")
OF_TOTALS(numGpus, REQUIRED, Count, sum, "the devices in use")
OF_TOTALS(numSharedGpus, REQUIRED, Count, sum, "the devices that several ranks use, whose times are upper bounds")
OF_BOTH(numStillOpen, REQUIRED, Count, sum, "the ranks on which the region was still open when it was read")
OF_BOTH(numMeasurements, REQUIRED, Count, sum, "how often the region was entered")
OF_BOTH(numMpiCalls, REQUIRED, Count, sum, "MPI calls")
OF_BOTH(numOmpParallels, REQUIRED, Count, sum, "parallel sections")
OF_BOTH(numOmpTasks, REQUIRED, Count, sum, "tasks")
OF_BOTH(numGpuRuntimeCalls, REQUIRED, Count, sum, "CUDA calls")
OF_BOTH(cycles, UNKNOWN, Sum, sum, "cycles in useful time, or 0 where they were not counted")
OF_BOTH(instructions, UNKNOWN, Sum, sum, "instructions in useful time, or 0 where they were not counted")
OF_BOTH(elapsedTime, REQUIRED, Count, max, "the longest wall time that a rank spent in the region")
OF_BOTH(usefulTime, REQUIRED, Sum, sum, "thread time in the program's own code")
OF_BOTH(mpiTime, REQUIRED, Sum, sum, "thread time inside MPI, or in a loop that only polls it")
OF_TOTALS(idleTime, REQUIRED, Sum, sum, "each rank's elapsed time short of the longest, which counts as waiting in MPI")
OF_BOTH(mpiWorkerIdleTime, REQUIRED, Sum, sum, "workers idle while their main thread is in MPI")
OF_BOTH(ompLoadImbalanceTime, REQUIRED, Sum, sum, "waiting in parallel sections beyond the thread that waited least")
OF_BOTH(ompSchedulingTime, REQUIRED, Sum, sum, "that least wait, for every thread")
OF_BOTH(ompOutsideParallelTime, REQUIRED, Sum, sum, "workers idle outside parallel sections, mpiWorkerIdleTime included")
OF_BOTH(gpuRuntimeTime, REQUIRED, Sum, sum, "host time inside CUDA calls")
OF_TOTALS(gpuUsefulTime, REQUIRED, Sum, sum, "device time covered by a kernel")
OF_TOTALS(gpuCommunicationTime, REQUIRED, Sum, sum, "device time covered by a copy and by no kernel")
OF_TOTALS(gpuInactiveTime, REQUIRED, Sum, sum, "the rest of the devices' time")
OF_TOTALS(minMpiNormdProc, REQUIRED, Quotient, min, "the least waiting for MPI per CPU on any rank")
OF_TOTALS(minMpiNormdNode, REQUIRED, Quotient, min, "the least waiting for MPI per CPU on any node")
OF_TOTALS(maxUsefulNormdProc, OPTIONAL, Quotient, max, "the most useful time per CPU on any rank")
OF_TOTALS(maxUsefulNormdNode, OPTIONAL, Quotient, max, "the most useful time per CPU on any node")
OF_TOTALS(maxGpuUsefulTime, REQUIRED, Count, max, "the most kernel time on any device")
OF_TOTALS(maxGpuActiveTime, REQUIRED, Count, max, "the most kernel and copy time on any device")
OF_BOTH(gcTime, OPTIONAL, Sum, sum, "wall time in which a garbage collector had stopped a rank's Java threads")
OF_BOTH(descheduledTime, OPTIONAL, Sum, sum, "a lower bound of the useful time in which a thread had no CPU, without gcTime")
OF_BOTH(numWatchedJvms, OPTIONAL, Count, sum, "the ranks whose collector's pauses were measured")
OF_BOTH(numUnseenTeams, OPTIONAL, Count, sum, "the ranks with OpenMP threads that were not measured")
OF_TOTALS(busiestRankTime, UNKNOWN, Sum, max, "only from TALP 3.5, which divides its MPI factors by it: the useful and MPI time per CPU of the rank with the most useful time")
OF_BOTH(bytesMoved, OPTIONAL, Sum, sum, "what the program has declared that the region read from memory and wrote to it")
OF_RANK(gpuProblem, OPTIONAL, "why the rank has no GPU times, as a GpuProblem")
OF_TOTALS(numUnseenGpuRanks, OPTIONAL, Count, sum, "the ranks that started CUDA, and whose use of it could not be measured")
OF_RANK(peakMemory, UNKNOWN, "the greatest resident size of the rank's process, in bytes; only in Global")
OF_BOTH(pollingTime, OPTIONAL, Sum, sum, "the part of mpiTime that lay between the polls of such a loop")
OF_BOTH(preemptedTime, OPTIONAL, Sum, sum, "the part of descheduledTime in which the thread was ready to run")
OF_BOTH(fileTime, OPTIONAL, Sum, sum, "the part of usefulTime that accessed files")
OF_BOTH(mpiFileTime, OPTIONAL, Sum, sum, "the part of mpiTime that accessed files")
OF_BOTH(probeTime, UNKNOWN, Sum, sum, "an estimate of what measuring has added to the threads' time; only in Global")

#undef OF_RANK
#undef OF_BOTH
#undef OF_TOTALS
