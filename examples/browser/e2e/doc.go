// Package e2e tests the browser example in headless Chromium. It is a module of its
// own so that the driver stays out of the engine's dependencies.
package e2e
