// Package session takes one participant to a table on a relay, and keeps it there.
// It hosts, joins, resumes, watches and audits, given somewhere to store a seat and
// a way to reach the relay. It has no terminal and no flags, so that commands and
// browsers can share it.
//
// [Play] seats a Go program in one call. A front end that shows the terms first
// calls [Join], [Watch] or [Host], and then [Table.Play].
package session
