// The parts of Boost.Asio that the server and its load generator share.
#pragma once

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>

namespace foxhound {

namespace asio = boost::asio;
using Socket = asio::ip::tcp::socket;
template <class T = void>
using Async = asio::awaitable<T>;

// Makes an operation return its error rather than throw it.
inline constexpr auto kQuietly = asio::as_tuple_t<asio::use_awaitable_t<>>(asio::use_awaitable);

}  // namespace foxhound
