// Phones show a notification only through a service worker. This one handles no request and keeps nothing.
self.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(self.clients.openWindow(event.notification.data.path));
});
