// Correct but unusual collective calls, on communicators of every size. It prints what goes wrong.
#include <mpi.h>
#include <stdio.h>

enum { MOST_RANKS = 8, MOST_COUNT = 20000 };

// The map x -> a x + b. Composing two is associative, and not commutative.
typedef struct {
  unsigned a;
  unsigned b;
} Map;

static Map send[MOST_RANKS * MOST_COUNT];
static Map receive[MOST_RANKS * MOST_COUNT];
static MPI_Datatype mapType;
static MPI_Op composing;
static MPI_Comm comm;
static int rank;
static int size;
static int count;
static int failures;

static Map composed(Map first, Map second) {
  return (Map){first.a * second.a, first.b * second.a + second.b};
}

static void compose(void* earlier, void* later, int* length, MPI_Datatype* type) {
  (void)type;
  for (int i = 0; i < *length; ++i)
    ((Map*)later)[i] = composed(((Map*)earlier)[i], ((Map*)later)[i]);
}

static Map mapOf(int from, int index) { return (Map){2 * from + 3, index + 7 * from * from + 1}; }

// The send buffer, or MPI_IN_PLACE with the data in the receive buffer.
static const void* prepare(int inPlace) {
  for (int i = 0; i < size * count; ++i) {
    send[i] = mapOf(rank, i);
    receive[i] = inPlace ? send[i] : (Map){0, 0};
  }
  return inPlace ? MPI_IN_PLACE : send;
}

// A block of the result must be that of some ranks' data composed, from an index on.
static void expect(const char* call, int block, int firstRank, int lastRank, int index) {
  for (int i = 0; i < count; ++i) {
    Map right = mapOf(firstRank, index + i);
    for (int from = firstRank + 1; from <= lastRank; ++from)
      right = composed(right, mapOf(from, index + i));
    if (receive[block * count + i].a != right.a || receive[block * count + i].b != right.b) {
      printf("%s is wrong on %d ranks for %d elements\n", call, size, count);
      ++failures;
      return;
    }
  }
}

static void reductions(int inPlace, int root, const int* counts) {
  MPI_Allreduce(prepare(inPlace), receive, count, mapType, composing, comm);
  expect("allreduce", 0, 0, size - 1, 0);
  MPI_Reduce(prepare(inPlace && rank == root), rank == root ? receive : NULL, count, mapType,
             composing, root, comm);
  if (rank == root) expect("reduce", 0, 0, size - 1, 0);
  MPI_Scan(prepare(inPlace), receive, count, mapType, composing, comm);
  expect("scan", 0, 0, rank, 0);
  MPI_Reduce_scatter(prepare(inPlace), receive, counts, mapType, composing, comm);
  expect("reduce_scatter", 0, 0, size - 1, rank * count);
}

static void moves(int inPlace, int root, const int* counts, const int* at) {
  prepare(rank == root);
  MPI_Bcast(receive, rank == root ? count : 2 * count, rank == root ? mapType : MPI_UNSIGNED, root,
            comm);
  expect("broadcast", 0, root, root, 0);
  MPI_Datatype sent = inPlace ? MPI_DATATYPE_NULL : mapType;
  MPI_Alltoallv(prepare(inPlace), inPlace ? NULL : counts, inPlace ? NULL : at, sent, receive,
                counts, at, mapType, comm);
  expect("alltoallv", root, root, root, rank * count);
  MPI_Alltoall(prepare(inPlace), inPlace ? 0 : count, sent, receive, count, mapType, comm);
  expect("alltoall", root, root, root, rank * count);
  MPI_Allgather(prepare(inPlace), inPlace ? 0 : count, sent, receive, count, mapType, comm);
  expect("allgather", root, root, root, inPlace ? root * count : 0);
  const int stays = inPlace && rank == root;
  MPI_Gather(prepare(stays), stays ? 0 : count, stays ? sent : mapType, receive, count, mapType,
             root, comm);
  if (rank == root && root > 0) expect("gather", 0, 0, 0, 0);
  MPI_Scatter(prepare(0), rank == root ? count : 0, mapType, receive, count, mapType, root, comm);
  expect("scatter", 0, root, root, rank * count);
  MPI_Barrier(comm);
}

int main(int argc, char** argv) {
  const int tried[] = {1, 7, 600, MOST_COUNT};
  int worldRank = 0;
  int worldSize = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &worldRank);
  MPI_Comm_size(MPI_COMM_WORLD, &worldSize);
  MPI_Type_contiguous(2, MPI_UNSIGNED, &mapType);
  MPI_Type_commit(&mapType);
  MPI_Op_create(compose, 0, &composing);
  for (int part = 0; part <= worldSize / 2; ++part) {
    MPI_Comm_split(MPI_COMM_WORLD, worldRank < part, 0, &comm);
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    for (int variant = 0; variant < 8; ++variant) {
      int counts[MOST_RANKS];
      int at[MOST_RANKS];
      count = tried[variant / 2];
      for (int i = 0; i < MOST_RANKS; ++i) {
        counts[i] = count;
        at[i] = i * count;
      }
      reductions(variant % 2, (variant / 2 + 1) % size, counts);
      moves(variant % 2, (variant / 2 + 1) % size, counts, at);
    }
    MPI_Comm_free(&comm);
  }
  MPI_Finalize();
  return failures > 0;
}
