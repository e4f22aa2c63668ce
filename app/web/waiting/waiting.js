// A Refresh header would not do, since it may not reload an address that has a fragment.
setTimeout(() => location.reload(), 1000);
