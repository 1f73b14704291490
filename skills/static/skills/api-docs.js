const page = document.getElementById("api-docs");

SwaggerUIBundle({
  domNode: page,
  url: page.dataset.schemaUrl,
  deepLinking: true,
  // So that "Try it out" can write with an admin login, as well as with a key.
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = page.dataset.csrfToken;
    return request;
  },
});
