#include <deque>

#include "jni/mpi/convert.h"
#include "jni/mpi/texts.h"

namespace rankgauge::binding {

int spawn(int64_t comm, int root, int programs, const int* ranks, const signed char* texts,
          int64_t out) noexcept {
  Texts lists(texts);
  std::deque<std::vector<const char*>> commands;
  std::deque<Hints> hints;
  std::vector<char*> names;
  std::vector<char**> arguments;
  std::vector<MPI_Info> infos;
  for (int i = 0; i < programs; ++i) {
    std::vector<const char*>& command = commands.emplace_back(lists.list());
    command.push_back(nullptr);
    names.push_back(const_cast<char*>(command[0]));
    arguments.push_back(const_cast<char**>(&command[1]));
    infos.push_back(hints.emplace_back(lists.list()).get());
  }
  MPI_Comm made = MPI_COMM_NULL;
  return returnComm(
      RANKGAUGE_CALL(Comm_spawn_multiple, programs, names.data(), arguments.data(), ranks,
                     infos.data(), root, commOf(comm), &made, MPI_ERRCODES_IGNORE),
      made, out);
}

int64_t parentComm() noexcept {
  MPI_Comm parent = MPI_COMM_NULL;
  int64_t handle = 0;
  returnComm(PMPI_Comm_get_parent(&parent), parent, toLong(&handle));
  return handle;
}

int usePort(int how, const signed char* texts, int64_t* text) noexcept {
  const std::vector<const char*> given = Texts(texts).list();
  char port[MPI_MAX_PORT_NAME + 1] = {};
  if (strlen(given[0]) >= MPI_MAX_PORT_NAME) return MPI_ERR_PORT;
  const int code =
      how == OPEN_PORT        ? RANKGAUGE_CALL(Open_port, MPI_INFO_NULL, port)
      : how == CLOSE_PORT     ? RANKGAUGE_CALL(Close_port, given[0])
      : how == PUBLISH_NAME   ? RANKGAUGE_CALL(Publish_name, given[1], MPI_INFO_NULL, given[0])
      : how == UNPUBLISH_NAME ? RANKGAUGE_CALL(Unpublish_name, given[1], MPI_INFO_NULL, given[0])
                              : RANKGAUGE_CALL(Lookup_name, given[1], MPI_INFO_NULL, port);
  return code == MPI_SUCCESS ? returnTextOrError(port, text) : code;
}

int connect(int64_t comm, bool accepts, const signed char* texts, int root, int64_t out) noexcept {
  const char* port = Texts(texts).list()[0];
  MPI_Comm made = MPI_COMM_NULL;
  return returnComm(
      accepts ? RANKGAUGE_CALL(Comm_accept, port, MPI_INFO_NULL, root, commOf(comm), &made)
              : RANKGAUGE_CALL(Comm_connect, port, MPI_INFO_NULL, root, commOf(comm), &made),
      made, out);
}

int disconnect(int64_t comm) noexcept {
  MPI_Comm handle = commOf(comm);
  return RANKGAUGE_CALL(Comm_disconnect, &handle);
}

}  // namespace rankgauge::binding
